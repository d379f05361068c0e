// The stages of a conversion. Each changes the stored model, which is then imported and checked again.
#include "onnx/annotate/annotate.h"
#include "onnx/convert/converter.h"
#include "onnx/proto/declare.h"
#include "onnx/proto/edit.h"
#include "onnx/proto/expand.h"
#include "onnx/proto/features.h"

#include <inttypes.h>

typedef struct {
    Analysis *analysis;
    Document *document;
    const Goal *goal;
    Goal chosen; // For targets.
    Conversion *conversion;
    Findings *findings; // For the user.
    Findings latest;    // Of the model as it now stands.
} Pipeline;

static Model *import_again(Pipeline *pipeline) {
    Arena *arena = pipeline->analysis->arena;
    Analysis earlier = *pipeline->analysis;
    arena_free(arena);
    Model *model = import_model(arena, pipeline->document);
    pipeline->analysis =
        COPY_ARRAY(arena, Analysis, (&(Analysis){arena, model, earlier.registry, {.will_move_weights = true}}), 1);
    return model;
}

// What does not pass our own check is never written.
static void check_again(Pipeline *pipeline) {
    Analysis *blank = pipeline->analysis;
    findings_free(&pipeline->latest);
    pipeline->analysis = check_model(blank->model, blank->registry, blank->options, &pipeline->latest);
    EACH (finding, pipeline->latest.list) {
        Finding fault = *finding;
        fault.rule = RULE_CONVERT_INVALID;
        fault.message = text(blank->arena, "the converted model would be invalid: %s", finding->message);
        if (finding_severity(finding) == SEVERITY_ERROR)
            findings_add(pipeline->findings, fault);
    }
}

static void renew(Pipeline *pipeline) {
    import_again(pipeline);
    check_again(pipeline);
}

static void note(Pipeline *pipeline, const char *action) {
    record_change(pipeline->document, pipeline->conversion, NULL, action);
}

static void renew_declarations(Pipeline *pipeline) {
    Analysis *analysis = pipeline->analysis;
    Bindings bindings = analysis->options.bindings;
    if (!bindings.count && !pipeline->goal->refresh_shapes)
        return;
    EACH (binding, bindings) {
        fix_dimension(analysis->model, binding->symbol, binding->size);
        note(pipeline, text(analysis->arena, "fixed '%s' at %" PRId64, binding->symbol, binding->size));
    }
    if (pipeline->goal->refresh_shapes)
        note(pipeline, "replaced the declared shapes by inferred ones");
    refresh_declared_types(analysis);
    renew(pipeline);
}

static bool may_expand(Pipeline *pipeline) {
    bool fits = can_expand(pipeline->analysis->model);
    if (!fits)
        findings_add(pipeline->findings,
                     (Finding){.rule = RULE_FILE_LIMIT,
                               .message = text(pipeline->analysis->arena,
                                               "the model's function calls expand to more than %d further nodes",
                                               MAX_EXPANDED_NODES)});
    return fits;
}

// Functions came with IR version 8, and more of their parts later. Before opset 9, they cannot hold integer constants.
static bool must_inline(const Pipeline *pipeline) {
    const Goal *goal = pipeline->goal;
    const Opset *opset = find_opset(goal->opsets, ONNX_DOMAIN);
    EACH (target, goal->targets)
        if ((*target)->ir_version && (*target)->ir_version < ir_version_for_functions(pipeline->analysis->model))
            return true;
    return goal->inline_functions || (opset && opset->version < 9) ||
           (goal->ir_version && goal->ir_version < ir_version_for_functions(pipeline->analysis->model));
}

static void aim_at_targets(Pipeline *pipeline) {
    if (!pipeline->goal->targets.count)
        return;
    pipeline->chosen = goal_for_targets(pipeline->analysis, pipeline->goal);
    pipeline->chosen.drop_unused_imports = true;
    pipeline->goal = &pipeline->chosen;
}

// For the facts alone, of a model that is between two valid states.
static Analysis *infer_quietly(Pipeline *pipeline, Model *model) {
    Findings unheard = {0};
    Analysis *analysis =
        check_model(model, pipeline->analysis->registry, (CheckOptions){.ignore_declared_shapes = true}, &unheard);
    findings_free(&unheard);
    return analysis;
}

static Type inferred_type(const Value *value, void *analysis) {
    return fact_of(analysis, value)->type;
}

// What a function declares holds for the call that its exporter saw, and perhaps not for the others.
static void fit_to_calls(Pipeline *pipeline, const Table *subgraphs) {
    Model *model = import_again(pipeline);
    Analysis *analysis = infer_quietly(pipeline, model);
    EACH (graph, model->graphs)
        if (is_inlined(subgraphs, *graph))
            fit_interface(model, *graph, inferred_type, analysis);
}

static void inline_calls(Pipeline *pipeline) {
    const Model *model = pipeline->analysis->model;
    if (!model->functions.count || !must_inline(pipeline) || !may_expand(pipeline))
        return;
    note(pipeline, text(model->arena, "inlined %s", counted(model->arena, model->functions.count, "local function")));
    Table domains = {0};
    Arena *lasting = &pipeline->document->arena;
    EACH (function, model->functions)
        *table_slot(lasting, &domains, text(lasting, "%s", (*function)->domain)) = pipeline;
    Table subgraphs = inline_functions(model, pipeline->goal->primitives->copy);
    // A domain goes with its functions, unless it has other operators in use.
    Opsets unused = unused_imports(import_again(pipeline));
    EACH (opset, unused)
        if (table_get(&domains, opset->domain))
            drop_import(pipeline->document, opset->domain);
    if (subgraphs.count)
        fit_to_calls(pipeline, &subgraphs);
    renew(pipeline);
}

// What blocks in a function's body may be known in each of its calls. Tells whether any function was copied.
static bool specialize_blocked(Pipeline *pipeline, Steps refused) {
    const Model *model = pipeline->analysis->model;
    bool *chosen = NEW_ARRAY(model->arena, bool, model->functions.count), any = false;
    EACH (step, refused)
        if (step->node->graph->function)
            any = chosen[step->node->graph->function->id] = true;
    if (!any || !can_expand(model))
        return false;
    specialize_functions(model, chosen);
    note(pipeline, "gave each call its own copy of the functions that could not be converted for all calls at once");
    renew(pipeline);
    return true;
}

static void change_opsets(Pipeline *pipeline) {
    if (pipeline->goal->opsets.count && has_training_info(pipeline->analysis->model)) {
        findings_add(pipeline->findings,
                     (Finding){.rule = RULE_CONVERT_REFUSED,
                               .message = "the model has training graphs, which cannot be converted",
                               .help = "clear its training_info, or export it for inference"});
        return;
    }
    Converter converter = new_converter(pipeline->analysis, pipeline->goal);
    uint32_t first_copy_number = converter.next_number;
    plan_conversion(&converter);
    if (specialize_blocked(pipeline, refused_steps(&converter))) {
        if (has_errors(pipeline->findings))
            return;
        converter = new_converter(pipeline->analysis, pipeline->goal);
        converter.functions_are_special = true;
        converter.first_copy_number = first_copy_number;
        plan_conversion(&converter);
    }
    if (refused_steps(&converter).count)
        report_refusals(&converter, pipeline->conversion, pipeline->findings);
    else
        commit_plan(&converter, pipeline->conversion);
}

static Model *drop_imports(Pipeline *pipeline, Model *model) {
    Opsets unused = pipeline->goal->drop_unused_imports ? unused_imports(model) : (Opsets){0};
    EACH (opset, unused) {
        drop_import(pipeline->document, opset->domain);
        note(pipeline, text(model->arena, "dropped the unused import of %s", opset->domain));
    }
    return unused.count ? import_again(pipeline) : model;
}

static bool lists_initializers(const Graph *graph) {
    EACH (value, graph->initializers)
        if (graph->owner && (*value)->origin == FROM_INPUT)
            return true;
    return false;
}

// Up to IR version 3 a subgraph's initializers follow the inputs that its node passes. Later versions forbid that.
static Model *unlist_initializers(Pipeline *pipeline, Model *model) {
    const Analysis *analysis = NULL;
    EACH (each, model->graphs) {
        const Graph *graph = *each;
        if (!lists_initializers(graph))
            continue;
        analysis = analysis ? analysis : infer_quietly(pipeline, model);
        size_t passed = graph->inputs.count;
        while (passed && graph->inputs.items[passed - 1]->tensor &&
               graph->inputs.items[passed - 1]->tensor == fact_of(analysis, graph->inputs.items[passed - 1])->tensor)
            passed--;
        separate_initializers(graph, passed);
    }
    return analysis ? import_again(pipeline) : model;
}

static void change_ir_version(Pipeline *pipeline, Model *model, int version) {
    if (model->ir_version <= OLDEST_IR_VERSION && version > OLDEST_IR_VERSION)
        model = unlist_initializers(pipeline, model);
    set_ir_version(model, version);
}

static void choose_ir_version(Pipeline *pipeline, Model *model) {
    const Goal *goal = pipeline->goal;
    if (goal->ir_version == OLDEST_IR_VERSION) {
        list_initializers_as_inputs(model);
        model = import_again(pipeline);
    }
    const char *reason;
    int lowest = lowest_ir_version(model, &reason);
    // Up to version 3 an input's initializer is a constant, where it was a default.
    if (!goal->ir_version && lowest == OLDEST_IR_VERSION && model->ir_version > lowest &&
        model->graph->initializers.count)
        lowest++;
    if (goal->ir_version && goal->ir_version < lowest)
        findings_add(pipeline->findings,
                     (Finding){.rule = RULE_CONVERT_IR_VERSION,
                               .message = text(model->arena, "the model cannot have IR version %d: %s came with %d",
                                               goal->ir_version, reason, lowest),
                               .help = text(model->arena, "ask for IR version %d%s", lowest,
                                            starts_with(reason, "opset") ? ", or for a lower --opset as well" : "")});
    else if (goal->ir_version || goal->opsets.count)
        change_ir_version(pipeline, model, goal->ir_version ? goal->ir_version : lowest);
}

static void finish(Pipeline *pipeline) {
    if (pipeline->goal->strip_metadata) {
        strip_metadata(pipeline->document);
        note(pipeline, "stripped doc strings and metadata");
    }
    choose_ir_version(pipeline, drop_imports(pipeline, import_again(pipeline)));
    check_again(pipeline);
    const Model *model = pipeline->analysis->model;
    Arena *lasting = &pipeline->document->arena;
    pipeline->conversion->ir_version = (int)model->ir_version;
    EACH (opset, model->opsets)
        PUSH(lasting, pipeline->conversion->opsets, *opset);
    // Many warnings about the input are what the conversion was asked to mend.
    if (!has_errors(pipeline->findings))
        findings_keep_rules_of(pipeline->findings, &pipeline->latest);
    EACH (target, pipeline->goal->targets)
        check_target(*target, pipeline->analysis, pipeline->findings);
}

const Conversion *convert_model(Analysis **analysis, const Goal *goal, Findings *findings) {
    static void (*const stages[])(Pipeline *) = {renew_declarations, aim_at_targets, inline_calls, change_opsets,
                                                 finish};
    Document *document = (*analysis)->model->document;
    Pipeline pipeline = {*analysis, document, goal, .conversion = NEW(&document->arena, Conversion),
                         .findings = findings};
    for (size_t i = 0; i < COUNT(stages) && !has_errors(findings); i++)
        stages[i](&pipeline);
    findings_free(&pipeline.latest);
    *analysis = pipeline.analysis;
    return pipeline.conversion;
}
