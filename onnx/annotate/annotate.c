#include "onnx/annotate/annotate.h"

#include "onnx/annotate/call.h"
#include "onnx/model/metadata.h"

enum { NODES_PER_SCRATCH = 64 };

typedef struct {
    Analysis *analysis;
    Coverage coverage;
    Table entries; // By key and value: nodes share them.
    Table gaps;    // Their positions, counted from 1.
    Buffer key;
} Annotator;

static TableEntry *pair_entry(Annotator *annotator, Table *table, const char *first, const char *second) {
    annotator->key.length = 0;
    append_bytes(&annotator->key, first, strlen(first) + 1);
    append_string(&annotator->key, second);
    return table_entry_copying(annotator->analysis->arena, table, annotator->key.data, annotator->key.length);
}

static MetadataEntry *shared_entry(Annotator *annotator, const char *key, const char *value) {
    TableEntry *entry = pair_entry(annotator, &annotator->entries, key, value);
    if (!entry->value)
        entry->value = metadata_entry(annotator->analysis->model->document, key, value);
    return entry->value;
}

static void add_gap(Annotator *annotator, const Node *node, const char *note) {
    Arena *arena = annotator->analysis->arena;
    TableEntry *entry = pair_entry(annotator, &annotator->gaps, node->op_type, note);
    if (!entry->value) {
        PUSH(arena, annotator->coverage.gaps, (Gap){node->op_type, text(arena, "%s", note)});
        entry->value = COPY_ARRAY(arena, size_t, &annotator->coverage.gaps.count, 1);
    }
    PUSH(arena, annotator->coverage.gaps.items[*(size_t *)entry->value - 1].nodes, node);
}

static void annotate_node(Annotator *annotator, Arena *scratch, const Node *node) {
    Site site = site_of(annotator->analysis, node);
    Call call = call_for(scratch, &site);
    MetadataEntry *entries[3] = {
        shared_entry(annotator, "pytorch.equivalent", call.equivalent ? call.equivalent : "none")};
    size_t count = 1;
    if (call.expression)
        entries[count++] = shared_entry(annotator, "pytorch.call", call.expression);
    if (call.note)
        entries[count++] = shared_entry(annotator, "pytorch.note", valid_utf8(scratch, call.note));
    replace_node_metadata(annotator->analysis->model->document, node, "pytorch.", entries, count);
    annotator->coverage.nodes++;
    annotator->coverage.named += call.equivalent != NULL;
    annotator->coverage.called += call.expression != NULL;
    if (!call.expression)
        add_gap(annotator, node, call.note);
}

const Coverage *annotate_model(Analysis *analysis) {
    Annotator annotator = {.analysis = analysis, .key = {.arena = analysis->arena}};
    Arena scratch = {0};
    EACH (graph, analysis->model->graphs)
        EACH (node, (*graph)->nodes) {
            annotate_node(&annotator, &scratch, *node);
            if ((*node)->id % NODES_PER_SCRATCH == 0)
                arena_free(&scratch);
        }
    arena_free(&scratch);
    return COPY_ARRAY(analysis->arena, Coverage, &annotator.coverage, 1);
}
