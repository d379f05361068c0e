#include "onnx/reshape/cut.h"

#include "onnx/check/dead.h"
#include "onnx/reshape/lookup.h"
#include "onnx/rewrite/imports.h"
#include "onnx/rewrite/prune.h"

typedef struct {
    Rewriter *r;
    Graph *graph;
    Findings *findings;
    Table values;
    bool *is_moved;     // By id: it has a new place in the interface, and needs no other declaration.
    Value **successors; // By id: the input that takes its place.
    bool failed;
} Cutter;

static void add_named(Cutter *c, const char *option, const char *name, Table *seen, ValueList *list) {
    Value *value = value_named(c->r->model, &c->values, option, name, c->findings);
    c->failed |= !value;
    if (value && table_mark(c->r->arena, seen, &value->id, sizeof value->id))
        PUSH(c->r->arena, *list, value);
}

static ValueList values_named(Cutter *c, const char *option, Names arguments) {
    ValueList list = {0};
    Table seen = {0};
    EACH (argument, arguments) {
        const char *separators = table_get(&c->values, *argument) ? "" : ",";
        for (char *rest = (char *)text(c->r->arena, "%s", *argument); rest;)
            add_named(c, option, strsep(&rest, separators), &seen, &list);
    }
    return list;
}

// After a fault, what the model declares is all that is known.
static Type type_at_cut(const Cutter *c, const Value *value) {
    Type type = fact_of(c->r->analysis, value)->type;
    for (const Declaration *it = value->declarations; it && !type_is_complete(&type); it = it->next)
        type = it->type;
    return type;
}

static void demand_type(Cutter *c, const Value *value) {
    Type type = type_at_cut(c, value);
    if (type_is_complete(&type))
        return;
    c->failed = true;
    findings_add(
        c->findings,
        (Finding){.rule = RULE_CONVERT_REFUSED,
                  .message = text(c->r->arena, "'%s' cannot become an input, as its type is not known", value->name),
                  .help = "cut before the node that is at fault or unknown, describe that operator with "
                          "--ops, or declare the value's type",
                  .location = {.graph = "", .value = value->name}});
}

// Each size that was a formula becomes a symbol, with the formula as its name.
static Declaration input_declaration(Rewriter *r, const char *name, Type type) {
    if (type.kind != TYPE_TENSOR || !type.shape.ranked)
        return (Declaration){type};
    StatedShape stated = shape_as_stated(r->arena, type.shape);
    for (int axis = 0; axis < type.shape.rank; axis++)
        type.shape =
            shape_with(r->arena, type.shape, axis, stated_dim(r->model->dims, stated.sizes[axis], name, (size_t)axis));
    return (Declaration){type, .restated = COPY_ARRAY(r->arena, StatedShape, &stated, 1)};
}

// The old value is renamed, since its node may still be needed for another result.
static void make_input(Cutter *c, Value *old) {
    Rewriter *r = c->r;
    Declaration declaration = input_declaration(r, old->name, type_at_cut(c, old));
    Value *input = new_value(r, old->name, (Fact){declaration.type});
    add_input(r, c->graph, input, &declaration);
    replace_uses(r, old, input);
    c->successors[old->id] = input;
    rename_value(r, old, fresh_name(&r->names, old->name, ""));
    c->is_moved[old->id] = true;
}

static void set_inputs(Cutter *c, ValueList wanted) {
    Rewriter *r = c->r;
    ValueList earlier = c->graph->inputs;
    bool *is_named = NEW_ARRAY(r->arena, bool, r->model->value_count);
    SET(&r->journal, c->graph->inputs, (ValueList){0});
    EACH (each, wanted) {
        Value *value = *each;
        bool is_fed = is_named[value->id] = value->origin == FROM_INPUT && !value->tensor;
        if (is_fed)
            APPEND(&r->journal, r->arena, c->graph->inputs, value);
        else
            make_input(c, value);
    }
    EACH (input, earlier)
        if (!is_named[(*input)->id])
            APPEND(&r->journal, r->arena, c->graph->inputs, *input);
    for (size_t i = 0; i < c->graph->outputs.count; i++)
        if (c->successors[c->graph->outputs.items[i]->id])
            replace_output(r, c->graph, i, c->successors[c->graph->outputs.items[i]->id]);
}

// A value that was an output keeps its declaration.
static void set_outputs(Cutter *c, ValueList wanted) {
    Rewriter *r = c->r;
    Graph *graph = c->graph;
    const Declaration **declared = NEW_ARRAY(r->arena, const Declaration *, r->model->value_count);
    EACH (declaration, graph->declared_outputs)
        declared[(*declaration)->value->id] = *declaration;
    remove_outputs(r, graph);
    EACH (each, wanted) {
        Value *value = *each;
        add_output(r, graph, value, declared[value->id] ? declared[value->id] : &(Declaration){type_at_cut(c, value)});
        c->is_moved[value->id] = true;
    }
}

static void withdraw_moved(Cutter *c) {
    Declarations left = {0};
    EACH (each, c->graph->declared_values) {
        if (c->is_moved[(*each)->value->id])
            withdraw_declaration(c->r, *each);
        else
            PUSH(c->r->arena, left, *each);
    }
    SET(&c->r->journal, c->graph->declared_values, left);
}

static void drop_uncalled_functions(Rewriter *r) {
    const bool *called = called_functions(r->arena, r->model);
    FunctionList left = {0};
    EACH (function, r->model->functions)
        if (called[(*function)->id])
            PUSH(r->arena, left, *function);
    SET(&r->journal, r->model->functions, left);
}

// The first `named` inputs stay, even if nothing reads them.
static void drop_unneeded(Rewriter *r, size_t named) {
    Model *model = r->model;
    Opsets unused_before = unused_imports(model);
    settle(r);
    prune_nodes(r, true);
    settle(r);
    prune_initializers(r);
    ValueList inputs = model->graph->inputs;
    for (size_t i = named; i < inputs.count; i++)
        if (!inputs.items[i]->uses && !inputs.items[i]->tensor && !inputs.items[i]->repeats_name)
            erase_input(r, inputs.items[i]);
    drop_uncalled_functions(r);
    settle(r);
    Opsets unused = unused_imports(model);
    EACH (opset, unused)
        if (!find_opset(unused_before, opset->domain) && model->opsets.count > 1)
            drop_import(r, opset->domain);
}

bool cut_model(Rewriter *r, Cut cut, Findings *findings) {
    const char *obstacle = user_of_names(r->model);
    if (obstacle) {
        const char *message = text(r->arena, "the model cannot be cut, as %s refer to values by name", obstacle);
        findings_add(findings, (Finding){.rule = RULE_CONVERT_REFUSED, .message = message});
        return false;
    }
    uint32_t old_count = r->model->value_count;
    Cutter c = {r,
                r->model->graph,
                findings,
                main_values(r->arena, r->model),
                NEW_ARRAY(r->arena, bool, old_count),
                NEW_ARRAY(r->arena, Value *, old_count)};
    ValueList inputs = values_named(&c, "--inputs", cut.inputs), outputs = values_named(&c, "--outputs", cut.outputs);
    EACH (input, inputs)
        demand_type(&c, *input);
    if (c.failed)
        return false;
    if (outputs.count)
        set_outputs(&c, outputs);
    set_inputs(&c, inputs);
    withdraw_moved(&c);
    drop_unneeded(r, inputs.count);
    return true;
}
