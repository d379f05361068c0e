// The model's own statements: IR version, opset imports, and the types of its inputs and outputs.
#include "onnx/check/checker.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>

// PyTorch pairs new opsets with an older IR version, and every reader takes that.
static void report_too_old(Checker *checker, IrNeed lowest) {
    int64_t version = checker->model->ir_version;
    IrNeed for_feature = ir_version_for_features(checker->model);
    bool harmless = for_feature.version <= version;
    IrNeed told = harmless ? lowest : for_feature;
    findings_add(checker->findings,
                 (Finding){.rule = RULE_MODEL_IR_TOO_OLD,
                           .harmless = harmless,
                           .message = text(checker->arena, "the model has IR version %" PRId64 ", but %s came with %d",
                                           version, told.reason, told.version),
                           .help = text(checker->arena, "run 'onnxvet convert --ir-version %d'", lowest.version)});
}

static void check_ir_version(Checker *checker) {
    int64_t version = checker->model->ir_version;
    IrNeed lowest = lowest_ir_version(checker->model);
    if (version < OLDEST_IR_VERSION)
        report(checker, RULE_MODEL_IR_VERSION, (Place){0}, text(checker->arena, "set ir_version to %d", lowest.version),
               version ? "IR version %" PRId64 " is older than 3, the first with opsets"
                       : "the model has no IR version",
               version);
    else if (version > NEWEST_IR_VERSION)
        report(checker, RULE_MODEL_NEWER, (Place){0}, "update onnxvet to have it judged",
               "IR version %" PRId64 " is newer than %d, the last that onnxvet knows", version, NEWEST_IR_VERSION);
    else if (version < lowest.version)
        report_too_old(checker, lowest);
}

static void report_same_import(Checker *checker, const Opset *opset, const Graph *body) {
    findings_add(checker->findings, (Finding){.rule = RULE_OPSET_REPEATED,
                                              .harmless = true,
                                              .message = text(checker->arena, "%s is imported twice", opset->domain),
                                              .help = "keep one import",
                                              .location.graph = body ? graph_path(checker->arena, body) : NULL});
}

static void check_imports(Checker *checker, Opsets opsets, const Graph *body) {
    Table versions = {0};
    EACH (opset, opsets) {
        const Domain *domain = builtin_domain(opset->domain);
        const Opset **earlier = (const Opset **)table_slot(checker->arena, &versions, opset->domain);
        Place place = {.graph = body};
        if (*earlier && (*earlier)->version != opset->version)
            report(checker, RULE_OPSET_REPEATED, place, "keep one import",
                   "%s is imported as both opset %" PRId64 " and opset %" PRId64 "; the higher one holds",
                   opset->domain, (*earlier)->version, opset->version);
        else if (*earlier)
            report_same_import(checker, opset, body);
        else if (domain && opset->version < 1)
            report(checker, RULE_OPSET_IMPORT, place,
                   text(checker->arena, "use an opset from 1 to %d", domain->newest_opset), "%s has no opset %" PRId64,
                   opset->domain, opset->version);
        else if (domain && opset->version > domain->newest_opset && !body)
            report(checker, RULE_MODEL_NEWER, place,
                   "its nodes get warnings where they differ; update onnxvet to have them judged",
                   "opset %" PRId64 " of %s is newer than %d, the last that onnxvet knows", opset->version,
                   opset->domain, domain->newest_opset);
        *earlier = opset;
    }
}

static void check_interface(Checker *checker) {
    const Graph *graph = checker->model->graph;
    EACH (input, graph->inputs) {
        const Type *type = &(*input)->declarations->type;
        Place place = {.graph = graph, .value = (*input)->name};
        if (!type_is_complete(type) && !(*input)->repeats_name)
            report(checker, RULE_GRAPH_INPUT_TYPE, place, "declare its element type and shape, such as float[batch,3]",
                   "the input '%s' has no %s", (*input)->name, type->kind ? "element type that ONNX knows" : "type");
        else if (type->kind == TYPE_TENSOR && !type->shape.ranked && checker->model->highest_rank <= MAX_RANK)
            report(checker, RULE_GRAPH_VAGUE_INTERFACE, place, "declare its rank, so that shapes can be checked",
                   "the input '%s' has no shape", (*input)->name);
    }
    EACH (output, graph->outputs) {
        bool typed = (*output)->origin == FROM_NOWHERE;
        for (const Declaration *it = (*output)->declarations; it; it = it->next)
            typed |= type_is_complete(&it->type);
        if (!typed)
            report(checker, RULE_GRAPH_VAGUE_INTERFACE, (Place){.graph = graph, .value = (*output)->name},
                   "declare it, or let 'onnxvet convert --refresh-shapes' do so", "the output '%s' has no type",
                   (*output)->name);
    }
    if (!*graph->name)
        report(checker, RULE_GRAPH_VAGUE_INTERFACE, (Place){.graph = graph}, "give it any name",
               "the graph has no name");
}

static void check_metadata(Checker *checker) {
    Names repeated = repeated_metadata_keys(checker->arena, checker->model);
    EACH (key, repeated)
        report(checker, RULE_MODEL_DUPLICATE_METADATA, (Place){0}, "keep one entry for each key",
               "the model's metadata has the key '%s' more than once", *key);
}

void check_header(Checker *checker) {
    const Model *model = checker->model;
    check_ir_version(checker);
    if (!model->opsets.count && model->ir_version >= OLDEST_IR_VERSION)
        report(checker, RULE_OPSET_IMPORT, (Place){0}, "add the opset that it was exported for to opset_import",
               "the model imports no opset");
    check_imports(checker, model->opsets, NULL);
    EACH (function, model->functions)
        check_imports(checker, (*function)->opsets, (*function)->body);
    check_interface(checker);
    check_metadata(checker);
    if (model->highest_rank > MAX_RANK)
        report(checker, RULE_FILE_LIMIT, (Place){0}, NULL, "a declared shape has %zu dimensions; the limit is %d",
               model->highest_rank, MAX_RANK);
    size_t size = model->document->file.length;
    if (size > MAX_PROTOBUF_BYTES && !checker->analysis->options.will_move_weights)
        report(checker, RULE_FILE_TOO_LARGE, (Place){0}, "move the weights out with 'onnxvet convert --external-data'",
               "the file has %s, and runtimes cannot load more than protobuf's 2 GiB", size_text(checker->arena, size));
}
