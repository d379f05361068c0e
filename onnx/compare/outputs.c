// Whether the new model gives every output that the old one does, on the inputs that both take.
#include "onnx/compare/pair.h"

typedef struct {
    Pair *pair;
    Table examples;  // By two sizes: where they differ, or "".
    Names unsettled; // The outputs of the axes that no search was left for.
} Review;

// "4, not 2, at batch=2".
static const char *example_text(Arena *arena, const Sizes *sizes, const Condition *differ) {
    Symbols symbols = symbols_of(differ);
    Bindings example = {0};
    EACH (symbol, symbols)
        PUSH(arena, example, (Binding){dim_symbol_name(*symbol), size_at(sizes, *symbol).value});
    return text(arena, "%lld, not %lld, at %s", (long long)size_at(sizes, differ->any[0].right).value,
                (long long)size_at(sizes, differ->any[0].left).value, sizes_text(arena, example));
}

// Empty if no sizes are found at which the two differ.
static const char *find_example(const Pair *pair, Dim was, Dim is) {
    Arena scratch = {0};
    Condition differ = ANY_OF({was, NOT_EQUAL, is});
    Sizes sizes = uniform_sizes(&scratch, pair->dims, 1);
    bool is_found = fit_sizes(&sizes, 1, pair->common_sizes, (Conditions){&differ, 1});
    const char *example = is_found ? example_text(pair->arena, &sizes, &differ) : "";
    arena_free(&scratch);
    return example;
}

static const char *example_of(Review *review, const Value *output, Dim was, Dim is) {
    Arena *arena = review->pair->arena;
    TableEntry *entry = table_entry_copying(arena, &review->examples, (const Dim[]){was, is}, 2 * sizeof(Dim));
    if (!entry->value && review->examples.count <= MAX_SIZE_SEARCHES)
        entry->value = (void *)find_example(review->pair, was, is);
    if (!entry->value)
        PUSH(arena, review->unsettled, output->name);
    return entry->value && *(const char *)entry->value ? entry->value : NULL;
}

// Exporters name declared sizes loosely, so only a declared number stands in for a size that cannot be inferred.
static Dim size_of_axis(const Port *port, int axis) {
    Dim inferred = innermost_type(port->type)->shape.dims[axis];
    Dim declared = shape_dim(innermost_type(port->declared)->shape, axis);
    return dim_is_known(inferred) || !dim_is_constant(declared) ? inferred : declared;
}

// How the two shapes are known to differ, or NULL.
static const char *shape_change(Review *review, const PortPair *ports) {
    const Pair *pair = review->pair;
    Arena *arena = pair->arena;
    Shape before = innermost_type(ports->before.type)->shape, after = innermost_type(ports->after.type)->shape;
    if (!before.ranked || !after.ranked)
        return NULL;
    if (before.rank != after.rank)
        return became_text(arena, ports);
    for (int axis = 0; axis < after.rank; axis++) {
        Dim was = size_from_old(pair, size_of_axis(&ports->before, axis)),
            is = size_from_new(pair, size_of_axis(&ports->after, axis));
        bool is_inferred = dim_is_known(before.dims[axis]) && dim_is_known(after.dims[axis]);
        if (!dim_is_known(was) || !dim_is_known(is) || dim_same(was, is))
            continue;
        if (dim_is_constant(was) && dim_is_constant(is))
            return is_inferred ? became_text(arena, ports)
                               : text(arena, "as declared, axis %d has %lld elements, not %lld", axis,
                                      (long long)is.value, (long long)was.value);
        const char *example = is_inferred ? example_of(review, ports->after.value, was, is) : NULL;
        if (example)
            return text(arena, "%s, so axis %d is %s", became_text(arena, ports), axis, example);
    }
    return NULL;
}

// Whether a size that followed from the inputs no longer does, and is not declared as it was either.
static bool has_lost_size(const Pair *pair, const PortPair *ports) {
    if (!ports->before.value || !ports->after.value)
        return false;
    Shape before = innermost_type(ports->before.type)->shape, after = innermost_type(ports->after.type)->shape;
    for (int axis = 0; axis < after.rank && before.rank == after.rank; axis++) {
        Dim declared = shape_dim(innermost_type(ports->after.declared)->shape, axis);
        if (dim_is_known(before.dims[axis]) && !dim_is_known(size_of_axis(&ports->after, axis)) &&
            !dim_is_known(size_from_new(pair, declared)))
            return true;
    }
    return false;
}

// It has no message if the output breaks nobody.
static Finding review_output(Review *review, const PortPair *ports) {
    Arena *arena = review->pair->arena;
    if (!ports->before.value)
        return (Finding){0};
    const char *name = ports->before.value->name;
    if (!ports->after.value)
        return (Finding){
            .message = text(arena, "output '%s' is gone: it was %s", name, type_text(arena, ports->before.type)),
            .help = "return it again; if a value has its name, 'onnxvet convert --outputs' makes that an output"};
    if (is_renamed(ports))
        return (Finding){.message = text(arena, "output '%s' is now named '%s'", name, ports->after.value->name),
                         .help = "callers ask for outputs by name; in PyTorch, pass the old one in output_names"};
    if (types_clash(ports->before.type, ports->after.type))
        return (Finding){.message = text(arena, "output '%s' has another type: %s", name, became_text(arena, ports)),
                         .help = "convert the value to the old type inside the model"};
    const char *change = shape_change(review, ports);
    return (Finding){.message = change ? text(arena, "output '%s' has another shape: %s", name, change) : NULL,
                     .help = "keep the old output, and add the new one after it under another name"};
}

// An output that is gone moves those after it, and has been told.
static void warn_of_order(Pair *pair) {
    ValueList now = pair->after->model->graph->outputs;
    EACH (ports, pair->outputs) {
        size_t was = ports->before.position;
        if (!ports->before.value || !ports->after.value)
            return;
        if (was < now.count && now.items[was] == ports->after.value)
            continue;
        pair->difference->outputs_moved = true;
        report_break(pair,
                     (Finding){RULE_COMPARE_OUTPUT, .unproven = true,
                               .message = text(pair->arena,
                                               "the outputs have another order: '%s' moved from position %zu to %zu",
                                               ports->after.value->name, was, ports->after.position),
                               .help = "a caller that takes outputs by position, as with run(None, ...), breaks; "
                                       "restore the order with 'onnxvet convert --outputs'"},
                     ports->after.value);
        return;
    }
}

void compare_outputs(Pair *pair) {
    Review review = {pair};
    EACH (ports, pair->outputs) {
        Finding finding = review_output(&review, ports);
        finding.rule = RULE_COMPARE_OUTPUT;
        if (finding.message)
            report_break(pair, finding, ports->after.value ? ports->after.value : ports->before.value);
        else if (has_lost_size(pair, ports))
            report_break(pair,
                         (Finding){RULE_COMPARE_OUTPUT, .unproven = true,
                                   .message = text(pair->arena, "output '%s' may have another shape: %s",
                                                   ports->after.value->name, became_text(pair->arena, ports)),
                                   .help = "the size now depends on data, or cannot be inferred; if it is as it was, "
                                           "declare it"},
                         ports->after.value);
        record_port(pair, &pair->difference->outputs, ports, finding.message);
    }
    if (review.unsettled.count)
        report_unsettled(pair, RULE_COMPARE_OUTPUT, review.unsettled.count,
                         text(pair->arena,
                              "output '%s' may have another shape, as one of its sizes has another formula",
                              review.unsettled.items[0]));
    warn_of_order(pair);
}
