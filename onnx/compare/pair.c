#include "onnx/compare/pair.h"

typedef LIST(Port) Ports;

static Ports inputs_of(Arena *arena, const Analysis *analysis) {
    Ports ports = {0};
    size_t required = 0;
    EACH (input, analysis->model->graph->inputs) {
        bool has_default = (*input)->tensor != NULL;
        const Type *type = (*input)->declarations ? &(*input)->declarations->type : &fact_of(analysis, *input)->type;
        if (!has_default || lets_override(analysis->model))
            PUSH(arena, ports, (Port){*input, type, type, required, has_default});
        required += !has_default;
    }
    return ports;
}

static Ports outputs_of(Arena *arena, const Analysis *analysis) {
    Ports ports = {0};
    EACH (output, analysis->model->graph->declared_outputs)
        if ((*output)->value)
            PUSH(arena, ports,
                 (Port){(*output)->value, &fact_of(analysis, (*output)->value)->type, &(*output)->type, ports.count});
    return ports;
}

static bool are_alike(const Port *a, const Port *b) {
    Shape first = innermost_type(a->type)->shape, second = innermost_type(b->type)->shape;
    return !types_clash(a->type, b->type) && (!first.ranked || !second.ranked || first.rank == second.rank);
}

// One that is gone was renamed if a new one of its type has its position. If as many came as went, their order counts.
static void pair_renamed(Arena *arena, PortPairs pairs, Ports added) {
    Table by_position = {0};
    LIST(PortPair *) gone = {0};
    LIST(Port *) come = {0};
    EACH (port, added)
        if (!port->has_default) {
            table_entry(arena, &by_position, &port->position, sizeof port->position)->value = port;
            PUSH(arena, come, port);
        }
    EACH (ports, pairs)
        if (!ports->after.value && !ports->before.has_default)
            PUSH(arena, gone, ports);
    for (size_t i = 0; i < gone.count; i++) {
        const Port *old = &gone.items[i]->before;
        Port *heir = table_find(&by_position, &old->position, sizeof old->position);
        heir = heir || gone.count != come.count ? heir : come.items[i];
        if (heir && heir->value && are_alike(old, heir)) {
            gone.items[i]->after = *heir;
            heir->value = NULL;
        }
    }
}

// A value that is an output twice counts once.
static PortPairs pair_ports(Arena *arena, Ports before, Ports after) {
    Table old_names = {0}, new_names = {0};
    PortPairs pairs = {0};
    Ports added = {0};
    EACH (port, after) {
        void **slot = table_slot(arena, &new_names, port->value->name);
        *slot = *slot ? *slot : port;
    }
    EACH (port, before) {
        const Port *same = table_get(&new_names, port->value->name);
        if (table_mark(arena, &old_names, port->value->name, strlen(port->value->name)))
            PUSH(arena, pairs, (PortPair){*port, same ? *same : (Port){0}});
    }
    EACH (port, after)
        if (table_mark(arena, &old_names, port->value->name, strlen(port->value->name)))
            PUSH(arena, added, *port);
    pair_renamed(arena, pairs, added);
    EACH (port, added)
        if (port->value)
            PUSH(arena, pairs, (PortPair){.after = *port});
    return pairs;
}

static Dim namesake(Dim symbol, const void *pair) {
    return dim_find_symbol(((const Pair *)pair)->dims, dim_symbol_name(symbol));
}

static Dim counterpart_of(Dim symbol, const void *pair) {
    const Counterpart *counterpart = table_get(&((const Pair *)pair)->counterparts, dim_symbol_name(symbol));
    return counterpart && counterpart->is_matched ? counterpart->size : UNKNOWN_DIM;
}

Dim size_from_old(const Pair *pair, Dim size) {
    return dim_map(size, namesake, pair);
}

Dim size_from_new(const Pair *pair, Dim size) {
    return dim_map(size, counterpart_of, pair);
}

Condition condition_from_new(const Pair *pair, Condition condition) {
    return condition_map(condition, counterpart_of, pair);
}

static void match_axes(Pair *pair, const PortPair *ports) {
    Shape before = innermost_type(ports->before.type)->shape, after = innermost_type(ports->after.type)->shape;
    for (int axis = 0; axis < after.rank && before.rank == after.rank; axis++) {
        const char *symbol = dim_symbol_name(after.dims[axis]);
        if (!symbol || !dim_is_known(before.dims[axis]) || table_get(&pair->counterparts, symbol))
            continue;
        Counterpart counterpart = {size_from_old(pair, before.dims[axis]), true, ports->after.value, axis};
        *table_slot(pair->arena, &pair->counterparts, symbol) = COPY_ARRAY(pair->arena, Counterpart, &counterpart, 1);
    }
}

static void match_symbols(Pair *pair) {
    Arena *arena = pair->arena;
    pair->dims = COPY_ARRAY(arena, DimPool, &(DimPool){arena}, 1);
    EACH (symbol, pair->before->model->dims->symbols)
        dim_symbol(pair->dims, text(arena, "%s", *symbol));
    EACH (ports, pair->inputs)
        if (ports->before.value && ports->after.value)
            match_axes(pair, ports);
    EACH (symbol, pair->after->model->dims->symbols)
        if (!table_get(&pair->counterparts, *symbol))
            *table_slot(arena, &pair->counterparts, *symbol) =
                COPY_ARRAY(arena, Counterpart, &(Counterpart){dim_symbol(pair->dims, *symbol)}, 1);
}

void match_models(Pair *pair) {
    Arena *arena = pair->arena;
    pair->inputs = pair_ports(arena, inputs_of(arena, pair->before), inputs_of(arena, pair->after));
    pair->outputs = pair_ports(arena, outputs_of(arena, pair->before), outputs_of(arena, pair->after));
    match_symbols(pair);
    EACH (requirement, pair->before->requirements) {
        Condition condition = condition_map(requirement->condition, namesake, pair);
        PUSH(arena, pair->old_sizes, condition);
        PUSH(arena, pair->common_sizes, condition);
    }
}

Bindings bindings_for(const Pair *pair, const Analysis *analysis, const Sizes *sizes) {
    Bindings bindings = {0};
    EACH (symbol, analysis->model->dims->symbols) {
        const Counterpart *counterpart = analysis == pair->after ? table_get(&pair->counterparts, *symbol) : NULL;
        Dim size = size_at(sizes, counterpart ? counterpart->size : dim_find_symbol(pair->dims, *symbol));
        if (dim_is_constant(size))
            PUSH(pair->arena, bindings, (Binding){*symbol, size.value});
    }
    return bindings;
}

Analysis *check_at(const Pair *pair, const Analysis *analysis, const Sizes *sizes, Findings *findings) {
    CheckOptions options = {bindings_for(pair, analysis, sizes), .ignore_declared_shapes = true,
                            .will_move_weights = true};
    return check_model(analysis->model, analysis->registry, options, findings);
}

// A freed axis has a constant for its counterpart, and still is a change.
static bool look_same(const Pair *pair, const Type *before, const Type *after) {
    bool same = before->kind == after->kind && before->element == after->element &&
                before->shape.ranked == after->shape.ranked && before->shape.rank == after->shape.rank;
    for (int axis = 0; same && axis < after->shape.rank; axis++) {
        Dim was = before->shape.dims[axis], is = after->shape.dims[axis];
        Dim matched = size_from_new(pair, is);
        same = dim_is_known(matched)
                   ? dim_is_constant(was) == dim_is_constant(is) && dim_same(size_from_old(pair, was), matched)
                   : same_text(dim_text(pair->arena, was), dim_text(pair->arena, is));
    }
    return same && (!before->inner || look_same(pair, before->inner, after->inner));
}

void record_port(const Pair *pair, PortChanges *changes, const PortPair *ports, bool breaks) {
    Arena *arena = pair->arena;
    Port before = ports->before, after = ports->after;
    changes->old_count += before.value && !before.has_default;
    changes->new_count += after.value && !after.has_default;
    if (!breaks && before.value && after.value && before.has_default == after.has_default &&
        look_same(pair, before.type, after.type))
        return;
    // Where only the declarations are known to differ, they are what there is to show.
    bool by_declaration = before.value && after.value && look_same(pair, before.type, after.type);
    PUSH(arena, changes->changes,
         (PortChange){before.value ? text(arena, "%s", before.value->name) : NULL,
                      after.value ? after.value->name : NULL,
                      before.value ? type_text(arena, by_declaration ? before.declared : before.type) : NULL,
                      after.value ? type_text(arena, by_declaration ? after.declared : after.type) : NULL,
                      before.has_default, after.has_default, breaks});
}

void report_break(const Pair *pair, Finding finding, const Value *port) {
    if (port)
        finding.location = (Location){"", .value = port->name};
    findings_add(pair->findings, finding);
}

void report_unsettled(const Pair *pair, RuleId rule, size_t count, const char *message) {
    findings_add(pair->findings,
                 (Finding){rule, .unproven = true, .message = message, .count = count,
                           .help = "too many sizes changed for onnxvet to judge them all; try the new model on the "
                                   "sizes that its callers use"});
}

const char *became_text(Arena *arena, const PortPair *ports) {
    return text(arena, "%s became %s", type_text(arena, ports->before.type), type_text(arena, ports->after.type));
}
