#include "onnx/annotate/annotate.h"

#include "onnx/annotate/call.h"
#include "onnx/proto/metadata.h"

enum { NODES_PER_SCRATCH = 64 };

typedef enum { EQUIVALENT, CALL, NOTE, KEY_COUNT } Key;

typedef struct {
    Analysis *analysis;
    Coverage coverage;
    Table entries[KEY_COUNT]; // By value: nodes share them.
    Table gaps;               // Their positions, counted from 1.
} Annotator;

static MetadataEntry *shared_entry(Annotator *annotator, Key key, const char *value) {
    static const char *const names[KEY_COUNT] = {"pytorch.equivalent", "pytorch.call", "pytorch.note"};
    TableEntry *entry = table_entry_copying(annotator->analysis->arena, &annotator->entries[key], value, strlen(value));
    if (!entry->value)
        entry->value = metadata_entry(annotator->analysis->model->document, names[key], value);
    return entry->value;
}

static void add_gap(Annotator *annotator, Arena *scratch, const Node *node, const char *note) {
    Arena *arena = annotator->analysis->arena;
    const char *key = text(scratch, "%s\n%s", node->op_type, note);
    TableEntry *entry = table_entry_copying(arena, &annotator->gaps, key, strlen(key));
    if (!entry->value) {
        PUSH(arena, annotator->coverage.gaps, (Gap){node->op_type, text(arena, "%s", note)});
        entry->value = COPY_ARRAY(arena, size_t, &annotator->coverage.gaps.count, 1);
    }
    PUSH(arena, annotator->coverage.gaps.items[*(size_t *)entry->value - 1].nodes, node);
}

static void annotate_node(Annotator *annotator, Arena *scratch, const Node *node) {
    Site site = site_of(annotator->analysis, node);
    Call call = call_for(scratch, &site);
    MetadataEntry *entries[KEY_COUNT] = {
        shared_entry(annotator, EQUIVALENT, call.equivalent ? call.equivalent : "none")};
    size_t count = 1;
    if (call.expression)
        entries[count++] = shared_entry(annotator, CALL, call.expression);
    if (call.note)
        entries[count++] = shared_entry(annotator, NOTE, valid_utf8(scratch, call.note));
    replace_node_metadata(annotator->analysis->model->document, node, "pytorch.", entries, count);
    annotator->coverage.nodes++;
    annotator->coverage.named += call.equivalent != NULL;
    annotator->coverage.called += call.expression != NULL;
    if (!call.expression)
        add_gap(annotator, scratch, node, call.note);
}

const Coverage *annotate_model(Analysis *analysis) {
    Annotator annotator = {.analysis = analysis};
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
