#include "mapping/patterns/channels.h"

#include "mapping/patterns/match.h"
#include "onnx/proto/tensors.h"

#include <float.h>
#include <math.h>

enum { WEIGHT = 1, BIAS = 2 };
// Each list of numbers is held several times on its way into a weight or a bias.
enum { COPIES_OF_A_LIST = 4 };

// The weights are not read, so a factor must leave room for any that a model may sensibly have.
static const double LARGEST_FACTOR = 0x1p40;

// Which channel each element of a weight feeds.
typedef struct {
    size_t run;       // Elements in a row that feed one channel.
    size_t per_group; // Channels that the runs of one group feed in turn.
    size_t group;     // Elements.
    const double *factors;
} Layout;

// A node whose result is linear in its WEIGHT, plus its BIAS, on axis 1.
typedef struct {
    Site site;
    const Tensor *weight;
    size_t channels;
    Layout layout;
} Host;

static bool read_layout(const Value *value, Host *host) {
    const Site *s = &host->site;
    Ints dims = host->weight->dims;
    size_t count = (size_t)tensor_count(host->weight), rows = (size_t)dims.items[0];
    bool is_gemm = is_made_by(value, "Gemm"), is_transposed = is_made_by(value, "ConvTranspose");
    if (is_gemm && (attr_float(s, "beta") != 1 || s->version < 7))
        return false;
    if (is_transposed || (is_gemm && !attr_int(s, "transB"))) {
        size_t groups = (size_t)attr_int_or(s, "group", 1), columns = (size_t)dims.items[1];
        host->layout = (Layout){count / rows / columns, columns, count / groups};
        host->channels = columns * groups;
        return true;
    }
    host->layout = (Layout){count / rows, rows, count};
    host->channels = rows;
    return true;
}

static bool is_inferring(const Site *norm) {
    return given_count(norm->node->outputs) == 1 && !attr_int(norm, "training_mode") &&
           attr_int_or(norm, "is_test", 1) && attr_int_or(norm, "spatial", 1);
}

// Weights in 16 bits would be rounded anew, and could overflow.
static bool find_host(const Builder *b, const Value *value, Host *host) {
    static const char *const hosts[] = {"Conv", "ConvTranspose", "Gemm", "BatchNormalization"};
    bool is_host = false;
    for (size_t i = 0; i < COUNT(hosts) && !is_host; i++)
        is_host = is_sole_result_of(b, value, hosts[i], &host->site);
    if (!is_host || value->graph != b->site->node->graph || !is_inferring(&host->site))
        return false;
    const Tensor *weight = host->weight = constant_tensor(b->site->analysis, input_value(&host->site, WEIGHT));
    return weight && (weight->element == ELEMENT_FLOAT || weight->element == ELEMENT_DOUBLE) &&
           weight->element == value_element(b, value) && tensor_count(weight) > 0 && value_shape(b, value).rank >= 2 &&
           read_layout(value, host) && host->channels <= MAX_READ_ELEMENTS;
}

// The compiler vectorizes blocks of a fixed size, which makes simplifying the benchmark's CNN 20% faster.
static void scale_floats(const char *in, size_t count, double factor, char *out) {
    size_t at = 0;
    for (float block[4]; at + COUNT(block) <= count; at += COUNT(block)) {
        memcpy(block, in + at * sizeof(float), sizeof block);
        for (size_t i = 0; i < COUNT(block); i++)
            block[i] = (float)(block[i] * factor);
        memcpy(out + at * sizeof(float), block, sizeof block);
    }
    for (float number; at < count; at++) {
        memcpy(&number, in + at * sizeof number, sizeof number);
        memcpy(out + at * sizeof number, &(float){(float)(number * factor)}, sizeof number);
    }
}

static void scale_doubles(const char *in, size_t count, double factor, char *out) {
    for (size_t at = 0; at < count; at++) {
        double number;
        memcpy(&number, in + at * sizeof number, sizeof number);
        memcpy(out + at * sizeof number, &(double){number * factor}, sizeof number);
    }
}

static void scale_piece(const Tensor *lazy, Piece piece, char *out) {
    const Layout *layout = lazy->recipe->context;
    for (size_t done = 0, length; done < piece.count; done += length) {
        size_t at = piece.first + done, left = layout->run - at % layout->run;
        double factor = layout->factors[at / layout->group * layout->per_group + at / layout->run % layout->per_group];
        length = left < piece.count - done ? left : piece.count - done;
        if (lazy->element == ELEMENT_FLOAT)
            scale_floats(piece.data + done * sizeof(float), length, factor, out + done * sizeof(float));
        else
            scale_doubles(piece.data + done * sizeof(double), length, factor, out + done * sizeof(double));
    }
}

// NULL if the weight is tied, as it would then be stored twice.
static Value *scaled_weight(Builder *b, const Host *host, const double *factors) {
    Document *document = b->site->analysis->model->document;
    Value *weight = input_value(&host->site, WEIGHT);
    if ((weight->uses > 1 && (size_t)tensor_count(host->weight) > host->channels) ||
        recipe_depth(host->weight) >= MAX_RECIPE_DEPTH)
        return NULL;
    Layout layout = host->layout;
    layout.factors = COPY_ARRAY(&document->arena, double, factors, host->channels);
    Recipe recipe = {*host->weight, scale_piece, COPY_ARRAY(&document->arena, Layout, &layout, 1)};
    return named_constant(b, weight->name, new_lazy_tensor(document, host->weight->element, recipe));
}

// One number for each channel, from an input that has that many or just one. NULL if they are not known.
static double *channel_numbers(const Builder *b, const Site *s, size_t index, size_t channels) {
    Reals reals;
    if (!input_reals(s, index, &reals) || (reals.count != channels && reals.count != 1) ||
        !may_compute(b, COPIES_OF_A_LIST * channels))
        return NULL;
    double *numbers = NEW_ARRAY(s->arena, double, channels);
    for (size_t i = 0; i < channels; i++)
        numbers[i] = reals.items[reals.count == 1 ? 0 : i];
    return numbers;
}

// Whether it varies along axis 1 alone, and leaves the shape of a value of that rank as it is.
static bool fits_channels(Shape shape, int rank, size_t channels) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (!dim_is(shape.dims[axis], 1) &&
            !(axis + rank - shape.rank == 1 && dim_is(shape.dims[axis], (int64_t)channels)))
            return false;
    return shape.ranked && shape.rank <= rank;
}

// The host's result times `factors`, plus `shifts`. Either may be NULL.
static Value *fuse(Builder *b, const Host *host, const double *factors, const double *shifts) {
    const Site *s = &host->site;
    bool has_bias = has_input(s, BIAS);
    double *bias = has_bias ? channel_numbers(b, s, BIAS, host->channels) : NEW_ARRAY(b->arena, double, host->channels);
    if (!bias || (has_bias && !fits_channels(input_shape(s, BIAS), 2, host->channels)) ||
        (!has_bias && value_at(s->node->inputs, BIAS)))
        return NULL;
    for (size_t i = 0; i < host->channels; i++) {
        bias[i] = bias[i] * (factors ? factors[i] : 1) + (shifts ? shifts[i] : 0);
        if (!(fabs(bias[i]) <= FLT_MAX) || (factors && !(fabs(factors[i]) <= LARGEST_FACTOR)))
            return NULL;
    }
    Value *weight = factors ? scaled_weight(b, host, factors) : input_value(s, WEIGHT);
    if (!weight)
        return NULL;
    Value *new_bias =
        has_bias || shifts ? const_reals(b, host->weight->element, INT_LIST((int64_t)host->channels), bias) : NULL;
    Values inputs = inputs_with(b, s, BIAS, new_bias);
    ((Value **)inputs.items)[WEIGHT] = weight;
    return emit_like(b, s, inputs).items[0];
}

Value *fuse_batch_norm(Builder *b, Site *s) {
    Host host;
    if (!is_inferring(s) || !find_host(b, input_value(s, 0), &host))
        return NULL;
    double *factors = channel_numbers(b, s, 1, host.channels), *shifts = channel_numbers(b, s, 2, host.channels);
    const double *means = channel_numbers(b, s, 3, host.channels), *variances = channel_numbers(b, s, 4, host.channels);
    if (!factors || !shifts || !means || !variances)
        return NULL;
    for (size_t i = 0; i < host.channels; i++) {
        factors[i] /= sqrt(variances[i] + attr_float(s, "epsilon"));
        shifts[i] -= means[i] * factors[i];
    }
    return fuse(b, &host, factors, shifts);
}

Value *fuse_channel_constant(Builder *b, Site *s) {
    const char *op_type = s->node->op_type;
    Host host;
    size_t constant = has_trait(s->op, COMMUTATIVE) && !find_host(b, input_value(s, 0), &host) ? 0 : 1;
    if (!broadcasts_plainly(s) || !find_host(b, input_value(s, !constant), &host))
        return NULL;
    double *numbers = fits_channels(input_shape(s, constant), input_shape(s, !constant).rank, host.channels)
                          ? channel_numbers(b, s, constant, host.channels)
                          : NULL;
    if (!numbers)
        return NULL;
    bool scales = same_text(op_type, "Mul") || same_text(op_type, "Div");
    for (size_t i = 0; i < host.channels; i++) {
        numbers[i] = same_text(op_type, "Sub") ? -numbers[i] : same_text(op_type, "Div") ? 1 / numbers[i] : numbers[i];
        // The result would be a zero whose sign the sum of products loses.
        if (scales && numbers[i] == 0)
            return NULL;
    }
    return fuse(b, &host, scales ? numbers : NULL, scales ? NULL : numbers);
}
