#include "onnx/predicate/properties.h"

#include "onnx/check/constants.h"
#include "onnx/check/evident.h"
#include "onnx/proto/external.h"
#include "onnx/proto/tensors.h"

static const Type *type_of(const Subject *subject, const Value *value) {
    return &fact_of(subject->analysis, value)->type;
}

static Term rank_term(const Subject *subject, const Value *value) {
    Shape shape = type_of(subject, value)->shape;
    return shape.ranked ? count_term((size_t)shape.rank) : UNKNOWN_TERM;
}

static Term shape_term(const Subject *subject, const Value *value) {
    Shape shape = type_of(subject, value)->shape;
    return shape.ranked ? dims_term(subject->arena, (Dims){shape.dims, (size_t)shape.rank}) : UNKNOWN_TERM;
}

static Term size_term(const Subject *subject, const Value *value) {
    return whole_term(shape_elements(type_of(subject, value)->shape));
}

static Term type_term(const Subject *subject, const Value *value) {
    static const char *const kinds[TYPE_OPAQUE + 1] = {
        [TYPE_SPARSE] = "sparse", [TYPE_SEQUENCE] = "sequence", [TYPE_OPTIONAL] = "optional", [TYPE_MAP] = "map"};
    const Type *type = type_of(subject, value);
    return text_term(type->kind == TYPE_TENSOR && type->element ? element_name(type->element) : kinds[type->kind]);
}

// A function's input is whatever its calls pass.
static bool is_parameter(const Value *value) {
    return value->origin == FROM_INPUT && value->graph && is_function_body(value->graph);
}

static Term constant_term(const Subject *subject, const Value *value) {
    (void)subject;
    return is_parameter(value) ? UNKNOWN_TERM : truth_term(is_stored_constant(value));
}

static Term known_term(const Subject *subject, const Value *value) {
    bool is_known = is_known_before_run(subject->analysis, value);
    return is_known || !value->graph || !value->graph->function ? truth_term(is_known) : UNKNOWN_TERM;
}

// Inference may not know a size that is static all the same, as after an operator that it lacks.
static Term static_term(const Subject *subject, Term term) {
    if (term.kind == TERM_VALUE) {
        const Type *type = type_of(subject, term.value);
        return type_is_complete(type) ? truth_term(shape_is_static(type->shape)) : UNKNOWN_TERM;
    }
    if (term.kind == TERM_WHOLE)
        return truth_term(dim_is_constant(term.whole));
    if (term.kind != TERM_LIST)
        return term.kind == TERM_ABSENT ? term : UNKNOWN_TERM;
    Term list = list_term(subject->arena, term.items.count);
    for (size_t i = 0; i < list.items.count; i++)
        list.items.items[i] = static_term(subject, term.items.items[i]);
    return list;
}

static Term derived_term(const Subject *subject, const Value *value) {
    return follows_from_shapes(subject->analysis, value) ? truth_term(true) : known_term(subject, value);
}

static Term batched_term(const Subject *subject, const Value *value) {
    Shape shape = type_of(subject, value)->shape;
    for (int i = 1; shape.ranked && i < (int)shape.rank; i++)
        if (!dim_is_constant(shape.dims[i]))
            return truth_term(false);
    return shape.ranked ? truth_term(true) : UNKNOWN_TERM;
}

static Term empty_term(const Subject *subject, const Value *value) {
    return claim_term(any_of(subject, compare_terms(subject, shape_term(subject, value), EQUAL, count_term(0))));
}

static Term fed_term(const Subject *subject, const Value *value) {
    return truth_term(value->origin == FROM_INPUT && !value->tensor && value->graph == subject->analysis->model->graph);
}

// Only an input's declaration proves that a rank is open.
static Term ranked_term(const Subject *subject, const Value *value) {
    const Type *type = type_of(subject, value);
    if (type->shape.ranked)
        return truth_term(true);
    bool is_fed = fed_term(subject, value).claim.truth == YES;
    return is_fed && type->kind == TYPE_TENSOR ? truth_term(false) : UNKNOWN_TERM;
}

static Term returned_term(const Subject *subject, const Value *value) {
    const Graph *graph = subject->analysis->model->graph;
    return truth_term(value->uses && value->graph == graph && is_output_of(graph, value));
}

static Term producer_term(const Subject *subject, const Value *value) {
    const Node *node = value->producer;
    return text_term(node ? qualified_name(subject->arena, node->domain, node->op_type) : "");
}

static Term sources_term(const Subject *subject, const Value *value) {
    return values_term(subject->arena, value->producer ? value->producer->inputs : (Values){0});
}

// Unless a rewriter lists them, they are sought among the nodes that follow.
static Term readers_term(const Subject *subject, const Value *value) {
    Term list = {TERM_LIST};
    if (value->readers && value->uses <= MAX_READER_DISTANCE) {
        EACH_READER (use, value)
            if (use->node->graph == value->graph)
                PUSH(subject->arena, list.items, value_term(value_at(use->node->outputs, 0)));
        return list;
    }
    const Node *node = value->producer ? value->producer->next : value->graph ? value->graph->first : NULL;
    for (int steps = 0; node && list.items.count < value->uses; node = node->next) {
        if (++steps > MAX_READER_DISTANCE)
            return UNKNOWN_TERM;
        EACH (input, node->inputs)
            if (*input == value)
                PUSH(subject->arena, list.items, value_term(value_at(node->outputs, 0)));
    }
    return list;
}

static Term place_term(const Subject *subject, const Value *value) {
    (void)subject;
    return value->producer ? count_term(value->producer->index) : whole_term(dim_of(-1));
}

static Term name_term(const Subject *subject, const Value *value) {
    (void)subject;
    return text_term(value->name);
}

// The output of a ConstantOfShape, too, is stored in its node.
static Term storage_term(const Subject *subject, const Value *value) {
    (void)subject;
    const Tensor *tensor = value->producer || value->is_sparse ? NULL : value->tensor;
    Attributes attributes = value->producer ? value->producer->attributes : (Attributes){0};
    EACH (attribute, attributes)
        if (attribute->type == ATTRIBUTE_TENSOR && !attribute->malformed && !attribute->reference)
            tensor = attribute->tensor;
    if (!tensor)
        return text_term(value->producer && is_stored_constant(value) ? "attribute" : "");
    return text_term(is_stored_raw(tensor) ? "raw" : "typed");
}

static Term shaped_term(const Subject *subject, const Value *value) {
    (void)subject;
    bool is_shaped = value->declarations != NULL;
    for (const Declaration *it = value->declarations; it; it = it->next)
        is_shaped &= it->type.shape.ranked;
    return truth_term(is_shaped);
}

static Term uses_term(const Subject *subject, const Value *value) {
    (void)subject;
    return count_term(value->uses);
}

static Term external_term(const Subject *subject, const Value *value) {
    const Tensor *tensor = stored_tensor_of(subject->analysis, value);
    return truth_term(tensor && will_be_external(subject->analysis->model->document, tensor));
}

static Term evident_term(const Subject *subject, const Value *value) {
    return truth_term(has_evident_shape(subject->analysis, value));
}

static Term outgrows_term(const Subject *subject, const Value *value) {
    return truth_term(outgrows_freed_value(subject->analysis, value));
}

// Keys that differ only in a number at their end are of one kind.
static Term data_keys_term(const Subject *subject, const Value *value) {
    const Tensor *tensor = stored_tensor_of(subject->analysis, value);
    Names keys = tensor ? data_keys(subject->arena, tensor) : (Names){0};
    Term list = list_term(subject->arena, keys.count);
    for (size_t i = 0; i < keys.count; i++) {
        size_t length = strlen(keys.items[i]);
        while (length && strchr(DIGITS, keys.items[i][length - 1]))
            length--;
        list.items.items[i] = text_term(text_copy(subject->arena, keys.items[i], length));
    }
    return list;
}

static const PredicateFunction rows[] = {
    {"batched", batched_term, .gives = SORT_TRUTH, .asks_of_sizes = true},
    {"constant", constant_term, .gives = SORT_TRUTH},
    {"data_keys", data_keys_term, .gives = SORT_TEXT},
    {"derived", derived_term, .gives = SORT_TRUTH},
    {"empty", empty_term, .gives = SORT_TRUTH, .asks_of_sizes = true},
    {"evident", evident_term, .gives = SORT_TRUTH},
    {"external", external_term, .gives = SORT_TRUTH},
    {"fed", fed_term, .gives = SORT_TRUTH},
    {"known", known_term, .gives = SORT_TRUTH},
    {"name", name_term, .gives = SORT_TEXT},
    {"outgrows", outgrows_term, .gives = SORT_TRUTH},
    {"place", place_term, .gives = SORT_NUMBER},
    {"producer", producer_term, .gives = SORT_TEXT},
    {"rank", rank_term, .gives = SORT_NUMBER},
    {"readers", readers_term, .gives = SORT_VALUE},
    {"ranked", ranked_term, .gives = SORT_TRUTH},
    {"returned", returned_term, .gives = SORT_TRUTH},
    {"shape", shape_term, .gives = SORT_NUMBER},
    {"shaped", shaped_term, .gives = SORT_TRUTH},
    {"size", size_term, .gives = SORT_NUMBER},
    {"sources", sources_term, .gives = SORT_VALUE},
    {"static", .of_term = static_term, .gives = SORT_TRUTH, .asks_of_sizes = true},
    {"storage", storage_term, .gives = SORT_TEXT},
    {"type", type_term, .gives = SORT_TYPE},
    {"uses", uses_term, .gives = SORT_NUMBER},
};

const PredicateFunctions value_properties = {rows, COUNT(rows)};
