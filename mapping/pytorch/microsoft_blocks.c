// The calls of operators on weights that are packed in blocks.
#include "onnx/annotate/call.h"
#include "onnx/proto/tensors.h"
#include "onnx/registry/registry.h"
#include "onnx/rewrite/packed_tensor.h"

static const Definition unpack_definition = {
    "unpack",
    "def unpack(packed: Tensor, bits: int) -> Tensor:\n"
    "    \"\"\"Each byte holds several codes, the first in its lowest bits.\"\"\"\n"
    "    return torch.stack([(packed.int() >> shift) & (2**bits - 1) for shift in range(0, 8, bits)], -1).flatten(-2)",
};

static const Definition dequantize_rows_definition = {
    "dequantize_rows",
    "def dequantize_rows(packed: Tensor, scales: Tensor, zero_points: Tensor | None = None, bits: int = 4) -> "
    "Tensor:\n"
    "    \"\"\"Each row of packed codes has a scale for each of its blocks, and perhaps a packed zero point.\"\"\"\n"
    "    blocks = scales.shape[-1]\n"
    "    zero = 2 ** (bits - 1) if zero_points is None else unpack(zero_points, bits)[..., :blocks, None]\n"
    "    return ((unpack(packed, bits).unflatten(-1, (blocks, -1)) - zero) * scales.unsqueeze(-1)).flatten(-2)",
    &unpack_definition,
};

static const Definition matmul_nbits_definition = {
    "matmul_nbits",
    "def matmul_nbits(x: Tensor, packed: Tensor, scales: Tensor, zero_points: Tensor | None = None, bits: int = 4) "
    "-> Tensor:\n"
    "    rows = [None if part is None else part.reshape(packed.shape[0], -1) for part in (packed, scales, "
    "zero_points)]\n"
    "    return F.linear(x, dequantize_rows(*rows, bits)[:, : x.shape[-1]])",
    &dequantize_rows_definition,
};

// Each byte holds several numbers, the first in its lowest bits.
static const char *unpacked_rows(Call *c, size_t index, int bits, const char *rows) {
    return py(c, "((x%zu.reshape(%s, -1, 1) >> torch.arange(0, 8, %d, device=x0.device)) & %d).flatten(1)", index, rows,
              bits, (1 << bits) - 1);
}

static const char *write_matmul_nbits(Call *c, Site *s) {
    enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS };
    int64_t bits = attr_int(s, "bits");
    bool has_zero = has_input(s, ZERO_POINTS);
    if ((bits != 2 && bits != 4 && bits != 8) || has_input(s, GROUPS) || (has_zero && !input_element(s, ZERO_POINTS)))
        return NULL;
    if (attr_int(s, "accuracy_level") > 1)
        c->note = "The call multiplies in the input's type, where accuracy_level lets a runtime use a coarser one.";
    if (c->module && dim_is(shape_dim(input_shape(s, B), 0), attr_int(s, "N")) &&
        input_element(s, B) == ELEMENT_UINT8 && (!has_zero || input_element(s, ZERO_POINTS) == ELEMENT_UINT8))
        return py(c, "%s(x0, x1, x2%s%s)%s", py_defined(c, &matmul_nbits_definition), has_zero ? ", x3" : "",
                  py_template(c, "{, bits=$bits|4}"), has_input(s, BIAS) ? " + x5" : "");
    const char *rows = py_int(c, attr_int(s, "N")), *columns = py_int(c, attr_int(s, "K"));
    const char *zero = !has_zero ? py_int(c, 1 << (bits - 1))
                       : input_element(s, ZERO_POINTS) == ELEMENT_UINT8
                           ? py(c, "%s[:, block]", unpacked_rows(c, ZERO_POINTS, (int)bits, rows))
                           : py(c, "x3.reshape(%s, -1)[:, block]", rows);
    return py(c,
              NN "linear(x0, (lambda block: (%s[:, :%s] - %s) * x2.reshape(%s, -1)[:, block])"
                 "(torch.arange(%s, device=x0.device) // %s)%s)",
              unpacked_rows(c, B, (int)bits, rows), columns, zero, rows, columns, py_int(c, attr_int(s, "block_size")),
              has_input(s, BIAS) ? ", x5" : "");
}

enum { DATA, INDICES, SCALES, ZERO_POINTS };

// Whether it picks rows of a matrix that consist of whole blocks, and whose zero points end with a byte.
static bool picks_whole_rows(const Site *s, int64_t codes_per_element) {
    Shape data = input_shape(s, DATA);
    int64_t gathered = attr_int(s, "gather_axis"), quantized = attr_int(s, "quantize_axis");
    Dim blocks = shape_dim(input_shape(s, SCALES), 1);
    return data.rank == 2 && (gathered == 0 || gathered == -2) && (quantized == 1 || quantized == -1) &&
           dim_is_constant(blocks) && blocks.value > 0 &&
           dim_same(dim_times(data.dims[1], codes_per_element), dim_times(blocks, attr_int(s, "block_size"))) &&
           (!has_input(s, ZERO_POINTS) || blocks.value % (8 / attr_int(s, "bits")) == 0);
}

static const char *write_gather_blocks(Call *c, Site *s) {
    int64_t bits = attr_int(s, "bits");
    if (!c->module || input_element(s, DATA) != ELEMENT_UINT8 || (bits != 2 && bits != 4 && bits != 8) ||
        !picks_whole_rows(s, 8 / bits))
        return NULL;
    return py(c, "%s(x0[x1], x2[x1]%s%s)", py_defined(c, &dequantize_rows_definition),
              has_input(s, ZERO_POINTS) ? ", x3[x1]" : "", py_template(c, "{, bits=$bits|4}"));
}

// Adding 8 to a signed code of 4 bits flips its top bit.
static void add_offsets(const Tensor *lazy, Piece piece, char *out) {
    (void)lazy;
    for (size_t i = 0; i < piece.count; i++)
        out[i] = (char)((unsigned char)piece.data[i] ^ 0x88U);
}

// A stored matrix of 4-bit integers as bytes of two unsigned codes; else NULL.
static Value *as_packed_bytes(Builder *b, const Value *value) {
    const Tensor *source = value_fact(b, value)->tensor;
    Document *document = b->site->analysis->model->document;
    Shape shape = value_shape(b, value);
    if (!source || shape.rank != 2 || shape.dims[1].value % 2)
        return NULL;
    const Tensor *bytes = repacked_tensor(
        document, source, (Packing){ELEMENT_UINT8, INT_LIST(shape.dims[0].value, shape.dims[1].value / 2)});
    if (bytes && source->element == ELEMENT_INT4)
        bytes = new_lazy_tensor(document, ELEMENT_UINT8, (Recipe){*bytes, add_offsets});
    return bytes ? named_constant(b, value->name, bytes) : NULL;
}

// PyTorch has no 4-bit integers. Without zero points, those of bytes are 8, which suits only what was signed.
static Value *gather_from_packed_bytes(Builder *b, Site *s) {
    Element element = input_element(s, DATA);
    bool has_zero = has_input(s, ZERO_POINTS);
    if ((element != ELEMENT_INT4 && !(element == ELEMENT_UINT4 && has_zero)) || attr_int(s, "bits") != 4 ||
        !picks_whole_rows(s, 1))
        return NULL;
    Value *data = as_packed_bytes(b, input_value(s, DATA));
    Value *zero_points = has_zero ? as_packed_bytes(b, input_value(s, ZERO_POINTS)) : NULL;
    if (!data || (has_zero && !zero_points))
        return NULL;
    return emit_like(b, s, VALUES(data, input_value(s, INDICES), input_value(s, SCALES), zero_points)).items[0];
}

static const OpDef rows[] = {
    {"GatherBlockQuantized", .statistics = 1U << SCALES, .write_call = write_gather_blocks,
     .for_module = gather_from_packed_bytes},
    {"MatMulNBits", .write_call = write_matmul_nbits},
};

const Family microsoft_blocks_calls = FAMILY(MICROSOFT_DOMAIN, rows);
