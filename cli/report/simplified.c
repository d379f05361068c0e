// What --simplify did, in text and JSON.
#include "cli/report/report.h"

void print_simplified(Sink *sink, Arena *arena, const Simplified *done) {
    if (!done->patterns.count) {
        line(sink, "  found nothing to simplify in %s", counted(arena, (size_t)done->before.nodes, "node"));
        return;
    }
    line(sink, "  simplified: nodes from %s to %s, constants from %s to %s", grouped(arena, done->before.nodes),
         grouped(arena, done->after.nodes), size_text(arena, (uint64_t)done->before.constant_bytes),
         size_text(arena, (uint64_t)done->after.constant_bytes));
    Grid grid = {.arena = arena, .columns = 4, .right_aligned = 1 << 1 | 1 << 2 | 1 << 3};
    ROW(&grid, "pattern", "applied", "nodes removed", "bytes removed");
    EACH (pattern, done->patterns)
        ROW(&grid, pattern->name, grouped(arena, (int64_t)pattern->count), grouped(arena, pattern->removed.nodes),
            grouped(arena, pattern->removed.constant_bytes));
    print_grid(sink, 4, &grid);
}

static cJSON *bulk_json(Bulk bulk) {
    cJSON *object = cJSON_CreateObject();
    add_integer(object, "nodes", bulk.nodes);
    add_integer(object, "constant_bytes", bulk.constant_bytes);
    return object;
}

cJSON *simplified_json(const Simplified *done) {
    cJSON *object = cJSON_CreateObject(), *patterns = cJSON_CreateArray();
    add_item(object, "before", bulk_json(done->before));
    add_item(object, "after", bulk_json(done->after));
    EACH (pattern, done->patterns) {
        cJSON *entry = cJSON_CreateObject();
        add_string(entry, "name", pattern->name);
        add_string(entry, "summary", pattern->summary);
        add_integer(entry, "count", (int64_t)pattern->count);
        add_item(entry, "removed", bulk_json(pattern->removed));
        cJSON_AddItemToArray(patterns, entry);
    }
    add_item(object, "patterns", patterns);
    return object;
}
