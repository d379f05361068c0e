// Whether the new model takes every input that the old one does, as far as their declarations say.
#include "onnx/compare/pair.h"

// A change to one symbol shows in every input that has it, and is told once.
typedef struct {
    Finding finding;
    const PortPair *ports;
    size_t others;
} Break;

typedef LIST(const Condition *) Demands;

typedef struct {
    Pair *pair;
    LIST(Break *) breaks;
    Table by_cause; // Of a Break, or of `harmless`.
    Break harmless;
    Table demands; // Of Demands, by the symbols that they name.
    size_t searches;
    Names unsettled; // The inputs of the axes that no search was left for.
    Names gone_defaults, retyped_defaults, reshaped_defaults;
} Review;

static Break *add_break(Review *review, const PortPair *ports, const char *message, const char *help) {
    Break *added = NEW(review->pair->arena, Break);
    *added = (Break){{RULE_COMPARE_INPUT, .message = message, .help = help}, ports};
    PUSH(review->pair->arena, review->breaks, added);
    return added;
}

static const char *shape_help(Arena *arena, const PortPair *ports) {
    const Type *type = ports->before.type;
    if (type->kind != TYPE_TENSOR || !type->shape.ranked)
        return "declare the input as it was, and export the model again";
    const char *name = ports->after.value->name;
    Buffer sizes = {.arena = arena};
    for (int axis = 0; axis < type->shape.rank; axis++) {
        const char *symbol = dim_symbol_name(type->shape.dims[axis]);
        bool is_unnamed = symbol && same_text(symbol, text(arena, "%s:%d", ports->before.value->name, axis));
        append(&sizes, "%s%s", axis ? "," : "",
               is_unnamed ? "?"
               : symbol   ? symbol
                          : dim_text(arena, type->shape.dims[axis]));
    }
    return text(arena, "export it with the old shape, or restore that with: onnxvet convert --shape %s",
                shell_word(arena, text(arena, "%s=%s", name, buffer_text(&sizes))));
}

static Break *add_narrowing(Review *review, const PortPair *ports, const char *detail) {
    Arena *arena = review->pair->arena;
    return add_break(
        review, ports,
        text(arena, "input '%s' takes less: %s%s", ports->after.value->name, became_text(arena, ports), detail),
        shape_help(arena, ports));
}

static void list_demands(Review *review) {
    Arena *arena = review->pair->arena;
    EACH (condition, review->pair->old_sizes) {
        Symbols symbols = symbols_of(condition);
        EACH (symbol, symbols) {
            Demands **own = (Demands **)table_slot(arena, &review->demands, dim_symbol_name(*symbol));
            *own = *own ? *own : NEW(arena, Demands);
            PUSH(arena, **own, condition);
        }
    }
}

static Demands demands_on(const Review *review, Dim size) {
    const Demands *own = dim_symbol_name(size) ? table_get(&review->demands, dim_symbol_name(size)) : NULL;
    return own ? *own : (Demands){0};
}

// Nodes can tie two sizes that the declarations do not. Each is a symbol or a number.
static Truth could_differ(Review *review, Dim a, Dim b) {
    const Pair *pair = review->pair;
    Demands on_a = demands_on(review, a), on_b = demands_on(review, b);
    Demands fewer = dim_is_constant(b) || (!dim_is_constant(a) && on_a.count < on_b.count) ? on_a : on_b;
    EACH (condition, fewer)
        if ((*condition)->count == 1 && comparison_given((*condition)->any[0], (Comparison){a, EQUAL, b}) == YES)
            return NO;
    if (dim_is_constant(b) || !fewer.count)
        return YES;
    if (++review->searches > MAX_SIZE_SEARCHES)
        return MAYBE;
    Arena scratch = {0};
    Sizes sizes = uniform_sizes(&scratch, pair->dims, 1);
    bool could = fit_sizes(&sizes, 1, pair->old_sizes, (Conditions){&ANY_OF({a, NOT_EQUAL, b}), 1}) ||
                 !fit_sizes(&sizes, 1, pair->old_sizes, (Conditions){&ANY_OF({a, EQUAL, b}), 1});
    arena_free(&scratch);
    return could ? YES : NO;
}

static const char *tie_text(const Pair *pair, const PortPair *ports, Dim size, int axis) {
    const Counterpart *first = dim_symbol_name(size) ? table_get(&pair->counterparts, dim_symbol_name(size)) : NULL;
    if (!first)
        return "";
    return text(pair->arena, ", so axis %d must now equal axis %d%s", axis, first->axis,
                first->input == ports->after.value ? "" : text(pair->arena, " of '%s'", first->input->name));
}

// `told` is the break that the input has already, or NULL. Gives the one that it has afterwards.
static Break *review_axis(Review *review, const PortPair *ports, Dim before, Dim after, int axis, Break *told) {
    Pair *pair = review->pair;
    Dim was = size_from_old(pair, before), is = size_from_new(pair, after);
    if (!dim_is_known(is) || dim_same(was, is))
        return told;
    if (!dim_is_known(was) || (dim_is_constant(was) && dim_is_constant(is))) {
        // A symbol that stands where the old model has two numbers is neither of them.
        if (dim_symbol_name(after))
            ((Counterpart *)table_get(&pair->counterparts, dim_symbol_name(after)))->is_matched = false;
        return told ? told : add_narrowing(review, ports, tie_text(pair, ports, after, axis));
    }
    TableEntry *cause = table_entry_copying(pair->arena, &review->by_cause, (const Dim[]){was, is}, 2 * sizeof(Dim));
    if (!cause->value) {
        PUSH(pair->arena, pair->common_sizes, ANY_OF({was, EQUAL, is}));
        Truth differs = could_differ(review, was, is);
        if (differs == MAYBE)
            PUSH(pair->arena, review->unsettled, ports->after.value->name);
        cause->value = differs != YES ? &review->harmless
                       : told && told->ports == ports
                           ? told
                           : add_narrowing(review, ports, tie_text(pair, ports, after, axis));
    }
    Break *own = cause->value;
    return own == &review->harmless || (told && own->ports != ports) ? told : own;
}

static bool is_retyped(const PortPair *ports) {
    const Type *before = ports->before.type, *after = ports->after.type;
    return types_clash(before, before->kind == TYPE_OPTIONAL ? after : without_optional(after));
}

static bool can_be_left_out(const Port *port) {
    return port->has_default || port->type->kind == TYPE_OPTIONAL;
}

// Why the input breaks its callers, whatever its shape; or NULL.
static Break *review_identity(Review *review, const PortPair *ports) {
    Arena *arena = review->pair->arena;
    Port before = ports->before, after = ports->after;
    const char *name = (before.value ? before : after).value->name;
    const char *type = type_text(arena, (before.value ? before : after).type);
    if (!before.value)
        return can_be_left_out(&after)
                   ? NULL
                   : add_break(review, ports, text(arena, "input '%s' is new: callers must now feed a %s", name, type),
                               "give it a default, which is an initializer of the same name");
    if (before.has_default && (!after.value || (after.has_default && is_retyped(ports)))) {
        Names *names = after.value ? &review->retyped_defaults : &review->gone_defaults;
        PUSH(arena, *names, name);
        return NULL;
    }
    if (!after.value)
        return add_break(
            review, ports, text(arena, "input '%s' is gone: it was %s", name, type),
            "keep it as an input, even if no node reads it; a runtime refuses a name that it does not know");
    if (is_renamed(ports))
        return add_break(review, ports, text(arena, "input '%s' is now named '%s'", name, after.value->name),
                         "callers feed inputs by name; in PyTorch, pass the old one in input_names");
    if (is_retyped(ports))
        return add_break(review, ports, text(arena, "input '%s' has another type: %s", name, became_text(arena, ports)),
                         "keep the old type, and convert the value inside the model");
    if (before.has_default && !can_be_left_out(&after))
        return add_break(review, ports, text(arena, "input '%s' has lost its default: callers must now feed it", name),
                         "store an initializer of the same name again");
    return NULL;
}

static bool review_input(Review *review, const PortPair *ports) {
    Break *told = review_identity(review, ports);
    if (!ports->before.value || !ports->after.value)
        return told;
    Shape before = innermost_type(ports->before.type)->shape, after = innermost_type(ports->after.type)->shape;
    if (!told && ports->before.has_default && shape_is_static(before) && shape_is_static(after)) {
        if (!shape_same(before, after))
            PUSH(review->pair->arena, review->reshaped_defaults, ports->after.value->name);
        return false;
    }
    if (!told && after.ranked && (!before.ranked || before.rank != after.rank))
        told =
            add_break(review, ports,
                      text(review->pair->arena, "input '%s' %s: %s", ports->after.value->name,
                           before.ranked ? "has another rank" : "takes less", became_text(review->pair->arena, ports)),
                      "declare the input as it was, and reshape it inside the model");
    for (int axis = 0; axis < after.rank && before.rank == after.rank; axis++)
        told = review_axis(review, ports, before.dims[axis], after.dims[axis], axis, told);
    if (told && told->ports != ports)
        told->others++;
    return told;
}

// Such inputs are mostly weights, which few callers feed, and which change with the precision and the layers.
static void tell_of_defaults(const Pair *pair, Names names, const char *change, bool is_harmless) {
    if (names.count)
        report_break(
            pair,
            (Finding){RULE_COMPARE_INPUT, .unproven = true, .harmless = is_harmless, .count = names.count,
                      .message = text(pair->arena, "input '%s', which had a default, %s", names.items[0], change),
                      .help = "only a caller that overrides the default would notice"},
            NULL);
}

static void warn_of_order(Pair *pair) {
    const PortPair *previous = NULL;
    EACH (ports, pair->inputs) {
        if (!ports->before.value || !ports->after.value || ports->before.has_default || ports->after.has_default)
            continue;
        if (previous && previous->after.position > ports->after.position) {
            pair->difference->inputs_moved = true;
            report_break(
                pair,
                (Finding){RULE_COMPARE_INPUT, .unproven = true,
                          .message = text(pair->arena, "the inputs have another order: '%s' now comes before '%s'",
                                          ports->after.value->name, previous->after.value->name),
                          .help = "a caller that feeds inputs by position breaks; restore the old order"},
                ports->after.value);
            return;
        }
        previous = ports;
    }
}

void compare_inputs(Pair *pair) {
    Review review = {pair};
    list_demands(&review);
    EACH (ports, pair->inputs)
        record_port(pair, &pair->difference->inputs, ports, review_input(&review, ports));
    EACH (each, review.breaks) {
        Break *it = *each;
        if (it->others)
            it->finding.message = text(pair->arena, "%s; that size also narrows %s", it->finding.message,
                                       counted(pair->arena, it->others, "other input"));
        report_break(pair, it->finding, it->ports->after.value ? it->ports->after.value : it->ports->before.value);
    }
    if (review.unsettled.count)
        report_unsettled(pair, RULE_COMPARE_INPUT, review.unsettled.count,
                         text(pair->arena, "input '%s' may take less, as one of its axes must now equal another",
                              review.unsettled.items[0]));
    tell_of_defaults(pair, review.gone_defaults, "is gone", !lets_override(pair->after->model));
    tell_of_defaults(pair, review.reshaped_defaults, "has another shape", false);
    tell_of_defaults(pair, review.retyped_defaults, "has another type", true);
    warn_of_order(pair);
}
