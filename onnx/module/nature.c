// Telling what training learns from the tables, masks and statistics that it must leave alone.
#include "onnx/module/plan.h"

#include "onnx/proto/metadata.h"
#include "onnx/proto/pieces.h"

#include <math.h>

// A table shows what it is in its first two rows.
enum { READ_ELEMENTS = 4096 };
// What a mask adds to hide a score is at most this.
#define HIDING (-1e4)

static bool passes_elements_on(const Node *node) {
    return node->outputs.count == 1 && (node->inputs.count == 1 || has_trait(node->op, VIEW | STRIDED_VIEW));
}

static void find_uses_in(Plan *plan, const Node *node) {
    const Value *result = value_at(node->outputs, 0), *first = value_at(node->inputs, 0);
    if (result && first && passes_elements_on(node)) {
        plan_of(plan, first)->is_statistic |= plan_of(plan, result)->is_statistic;
        plan_of(plan, first)->is_multiplied_by |= plan_of(plan, result)->is_multiplied_by;
    }
    for (size_t i = 0; node->op && i < node->inputs.count; i++) {
        const OpDef *row = &node->op->row;
        if (!node->inputs.items[i])
            continue;
        ValuePlan *input = plan_of(plan, node->inputs.items[i]);
        input->is_statistic |= i < 32 && (row->statistics >> i & 1);
        input->is_quantized_with |=
            row->statistics ||
            (element_info(element_of(plan->analysis, node->inputs.items[0]))->bits == 8 && (row->loops || row->macs));
        input->is_multiplied_by |= i && (row->loops || row->macs) && !has_trait(node->op, FIRST_SHAPE);
    }
}

void find_uses(Plan *plan) {
    const GraphList *graphs = &plan->analysis->model->graphs;
    for (size_t g = graphs->count; g-- > 0;)
        for (size_t i = graphs->items[g]->nodes.count; i-- > 0;)
            find_uses_in(plan, graphs->items[g]->nodes.items[i]);
}

static const char *kind_by_name(Arena *arena, const char *name) {
    static const char *const words[] = {"mask", "freq",    "freqs", "frequencies", "cos", "sin",
                                        "pe",   "anchors", "grid",  "mean",        "std", "var"};
    const char *dot = strrchr(name, '.');
    const char *own = text(arena, "_%s_", snake_case(arena, dot ? dot + 1 : name));
    // A mask token is an embedding.
    for (size_t i = 0; i < COUNT(words) && !strstr(own, "_token_") && !strstr(own, "_embed"); i++)
        if (strstr(own, text(arena, "_%s_", words[i])))
            return words[i];
    return NULL;
}

static bool is_mask(Reals head) {
    bool varies = false;
    EACH (number, head) {
        if (*number != 0 && *number != 1 && !(*number <= HIDING))
            return false;
        varies |= *number != head.items[0] || *number <= HIDING;
    }
    return varies;
}

// They fall from 1 by one factor, at least at first.
static bool are_frequencies(Reals head) {
    for (size_t i = 1; i < head.count; i++)
        if (!(head.items[i] > 0 && head.items[i] < head.items[i - 1]))
            return false;
    return head.count > 2 && head.items[0] == 1 && fabs(head.items[1] * head.items[1] / head.items[2] - 1) < 0.01;
}

// Its first row holds the sines and cosines of 0, and its second begins with those of 1.
static bool is_sinusoid(Reals head, size_t row) {
    if (row < 2 || head.count <= row)
        return false;
    for (size_t i = 0; i < row; i++)
        if (head.items[i] != 0 && head.items[i] != 1)
            return false;
    return fabs(head.items[row] - (head.items[0] == 0 ? sin(1) : cos(1))) < 0.01;
}

static Reals first_elements(const Plan *plan, const Tensor *tensor, double *numbers) {
    Reals head = {numbers};
    TensorReader reader;
    Piece piece;
    open_reader(&reader, plan->analysis->model->document, tensor);
    if (next_short_piece(&reader, READ_ELEMENTS, &piece))
        for (; head.count < piece.count; head.count++)
            numbers[head.count] = raw_number_at(piece.data, tensor->element, head.count);
    close_reader(&reader);
    return head;
}

static const char *kind_by_contents(Reals head, Ints dims) {
    size_t row = dims.count ? (size_t)dims.items[dims.count - 1] : 0;
    return dims.count > 1 && is_mask(head) ? "mask"
           : are_frequencies(head)         ? "frequencies"
           : is_sinusoid(head, row)        ? "table"
                                           : NULL;
}

// An exporter fills in such a list where an operator demands a scale or a bias.
static bool is_filler(Reals head, Ints dims) {
    EACH (number, head)
        if (*number != head.items[0])
            return false;
    return dims.count == 1;
}

// An exporter that folds a parameter, as it does to reshape one, gives the result a name of its own.
static bool may_be_folded_parameter(const Plan *plan, const Value *value) {
    if (!plan->records.has_listing)
        return !plan->records.is_from_pytorch || !provenance_of(&plan->prepared, value).was_node;
    const char *path = value->readers ? node_module(plan->arena, value->readers->node) : NULL;
    return table_get(&plan->records.bereft, path ? path : "") != NULL;
}

Nature nature_of(const Plan *plan, const Value *value) {
    const ValuePlan *uses = plan_of(plan, value);
    Element element = value->is_sparse ? ELEMENT_UNKNOWN : value->tensor->element;
    if (!element_is_wide_float(element) || uses->is_statistic)
        return (Nature){false};
    const char *key = uses->weight && uses->weight->is_recorded ? weight_key(plan->arena, uses->weight) : NULL;
    Listing listing = key ? listing_of(&plan->records, key) : UNLISTED;
    if (listing != UNLISTED || (key && ends_with(key, "weight")))
        return (Nature){listing != LISTED_BUFFER};
    Ints dims = value->tensor->dims;
    double numbers[READ_ELEMENTS];
    Reals head = first_elements(plan, value->tensor, numbers);
    bool name_tells = key ? !ends_with(key, "bias") : !plan->records.has_listing && *value->name != '/';
    const char *kind = name_tells ? kind_by_name(plan->arena, value->name) : NULL;
    kind = kind ? kind : kind_by_contents(head, dims);
    if (kind || key || (uses->is_multiplied_by && dims.count))
        return (Nature){!kind, kind};
    // A single number is a constant of the formula, such as an epsilon, unless PyTorch gave it axes to broadcast.
    bool is_constant = plan->records.is_from_pytorch ? is_filler(head, dims) : head.count < 2;
    return (Nature){!is_constant && value->is_tunable && may_be_folded_parameter(plan, value)};
}
