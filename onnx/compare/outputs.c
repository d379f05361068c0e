// Whether the new model gives every output that the old one does, on the inputs that both take.
#include "onnx/compare/pair.h"

typedef struct {
    Pair *pair;
    Table examples; // By two sizes: where they differ, or "".
} Review;

// "4, not 2, at batch=2", or NULL if no sizes are found at which the two differ.
static const char *find_example(const Pair *pair, Dim was, Dim is) {
    Sizes sizes = uniform_sizes(pair->arena, pair->dims, 1);
    if (!fit_sizes(&sizes, 1, pair->common_sizes, (Conditions){&ANY_OF({was, NOT_EQUAL, is}), 1}))
        return NULL;
    Symbols symbols = {0};
    Bindings example = {0};
    list_symbols(&symbols, was);
    list_symbols(&symbols, is);
    EACH (symbol, symbols)
        PUSH(pair->arena, example, (Binding){dim_symbol_name(*symbol), size_at(&sizes, *symbol).value});
    return text(pair->arena, "%lld, not %lld, at %s", (long long)size_at(&sizes, is).value,
                (long long)size_at(&sizes, was).value, sizes_text(pair->arena, example));
}

static const char *example_of(Review *review, Dim was, Dim is) {
    TableEntry *entry =
        table_entry_copying(review->pair->arena, &review->examples, (const Dim[]){was, is}, 2 * sizeof(Dim));
    if (!entry->value) {
        const char *example = review->examples.count <= MAX_SIZE_SEARCHES ? find_example(review->pair, was, is) : NULL;
        entry->value = (void *)(example ? example : "");
    }
    return *(const char *)entry->value ? entry->value : NULL;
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
        const char *example = is_inferred ? example_of(review, was, is) : NULL;
        if (example)
            return text(arena, "%s, so axis %d is %s", became_text(arena, ports), axis, example);
    }
    return NULL;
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
        record_port(pair, &pair->difference->outputs, ports, finding.message);
    }
    warn_of_order(pair);
}
