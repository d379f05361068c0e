// The stages of writing a module.
#include "onnx/module/module.h"

#include "onnx/module/method.h"

// That of most of its weights, or else of its first input that has one.
static Element float_type_of(const Analysis *analysis) {
    int64_t counts[ELEMENT_COUNT] = {0};
    Element most = ELEMENT_UNKNOWN;
    EACH (graph, analysis->model->graphs)
        EACH (value, (*graph)->initializers) {
            Element element = (*value)->is_tunable ? (*value)->tensor->element : ELEMENT_UNKNOWN;
            counts[element] += element ? tensor_count((*value)->tensor) : 0;
            most = counts[element] > counts[most] ? element : most;
        }
    EACH (input, analysis->model->graph->inputs) {
        Element element = fact_of(analysis, *input)->type.element;
        most = !most && element_is_wide_float(element) ? element : most;
    }
    return most;
}

static void note_symbols(const Analysis *analysis, const Value *value, Table *symbols) {
    const Type *type = &fact_of(analysis, value)->type;
    for (int axis = 0; axis < type->shape.rank && type->kind == TYPE_TENSOR; axis++) {
        const char *symbol = dim_symbol_name(type->shape.dims[axis]);
        if (symbol && !table_get(symbols, symbol))
            *table_slot(analysis->arena, symbols, symbol) = (void *)value;
    }
}

static ModuleContext context_of(const Analysis *analysis, const Records *records) {
    ModuleContext context = {float_type_of(analysis), .is_from_pytorch = records->is_from_pytorch};
    EACH (input, analysis->model->graph->inputs)
        note_symbols(analysis, *input, &context.symbols);
    if (analysis->options.names_unknown_sizes)
        EACH (node, analysis->model->graph->nodes)
            EACH (output, (*node)->outputs)
                note_symbols(analysis, *output, &context.symbols);
    return context;
}

static void make_plan(Plan *plan, Prepared prepared) {
    const Model *model = prepared.analysis->model;
    Arena *arena = model->arena;
    *plan = (Plan){arena,
                   prepared.analysis,
                   prepared,
                   read_records(model),
                   .root = new_root(arena),
                   .step_of = NEW_ARRAY(arena, Step *, model->node_count),
                   .values = NEW_ARRAY(arena, ValuePlan, model->value_count)};
    plan->context = context_of(plan->analysis, &plan->records);
    find_uses(plan);
    place_recorded_weights(plan);
    find_steps(plan);
    find_scopes(plan);
    place_layers(plan);
    settle_scopes(plan);
    place_other_weights(plan);
    find_hints(plan);
}

static void list_state(Module *m, Program *program) {
    WeightList weights = all_weights(m->arena, m->plan.root);
    EACH (weight, weights) {
        const Value *value = (*weight)->value;
        const Type *type = &fact_of(m->plan.analysis, value)->type;
        if (value->is_sparse || !safetensors_dtype(type->element))
            findings_add(m->findings,
                         (Finding){.rule = RULE_PYTORCH_NO_CALL,
                                   .message = text(m->arena, "safetensors cannot store '%s', %s %s", value->name,
                                                   value->is_sparse ? "a sparse" : "a", type_text(m->arena, type)),
                                   .location = {graph_path(m->arena, value->graph), .value = value->name}});
        PUSH(m->arena, program->state,
             (StateEntry){weight_key(m->arena, *weight), (*weight)->tensor, first_key_of(m, *weight)});
    }
}

// Has no analysis if the model could not be prepared.
static Program try_program(Arena *arena, const Analysis *original, bool improves, const char *weights_file,
                           Findings *findings) {
    Prepared prepared = prepare_model(arena, original, improves, findings);
    Program program = {.analysis = prepared.analysis};
    if (!prepared.analysis)
        return program;
    Module module = {.arena = arena, findings, original, .globals = new_identifiers(arena, RESERVED_NAMES)},
           *m = &module;
    make_plan(&m->plan, prepared);
    define_functions(m);
    write_methods(m, find_runs(&m->plan));
    list_state(m, &program);
    if (has_errors(findings))
        return program;
    program.first_keys = all_first_keys(m);
    find_classes(m);
    program.source = module_source(m, weights_file);
    return program;
}

// A model that cannot be written once it is improved may be as it stands, where its declared shapes count.
Program write_program(Arena *arena, Analysis *analysis, const char *weights_file, Findings *findings) {
    Findings of_improved = {0}, of_plain = {0};
    Program improved = try_program(arena, analysis, true, weights_file, &of_improved);
    Program program = improved.source ? improved : try_program(arena, analysis, false, weights_file, &of_plain);
    Findings *told = improved.analysis ? &of_improved : &of_plain;
    if (!program.source)
        EACH (finding, told->list)
            findings_add(findings, *finding);
    findings_free(&of_improved);
    findings_free(&of_plain);
    return program;
}
