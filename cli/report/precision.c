// What --precision did, for people and as JSON.
#include "cli/report/report.h"

#include "onnx/precision/retype.h"
#include "onnx/precision/summary.h"

enum { NAMED_ITEMS = 3, SHOWN_NAME_BYTES = 80 };

// TensorFlow's converters give names of many lines. The JSON report has them whole.
static const char *quoted_name(Arena *arena, const char *name) {
    return text(arena, "'%.*s%s'", SHOWN_NAME_BYTES, name, strlen(name) > SHOWN_NAME_BYTES ? "..." : "");
}

// "a, b, c and 7 more", of `count` items whose first are given.
static const char *first_few(Arena *arena, Names first, size_t count) {
    if (count > first.count)
        PUSH(arena, first, text(arena, "%zu more", count - first.count));
    return joined(arena, first, " and ");
}

static const char *values_text(Arena *arena, Names names) {
    Names first = {0};
    for (size_t i = 0; i < names.count && i < NAMED_ITEMS; i++)
        PUSH(arena, first, quoted_name(arena, names.items[i]));
    return first_few(arena, first, names.count);
}

// Each name is one that --keep-precision takes.
static const char *nodes_text(Arena *arena, const KeptNodes *kept) {
    Names first = {0};
    for (size_t i = 0; i < kept->locations.count && i < NAMED_ITEMS; i++) {
        const Location *at = &kept->locations.items[i];
        const char *name = at->node_name ? at->node_name : at->value;
        PUSH(arena, first, name ? text(arena, "%s %s", at->op_type, quoted_name(arena, name)) : at->op_type);
    }
    return first_few(arena, first, kept->count);
}

static void print_totals(Sink *sink, Arena *arena, const PrecisionSummary *summary) {
    Buffer out = {.arena = arena};
    size_t before = summary->casts_before, after = summary->casts_after;
    append(&out, "%s changed to %s", summary->converted ? counted(arena, summary->converted, "node") : "no node",
           element_name(summary->goal));
    if (summary->bytes_before)
        append(&out, "; %s of weights became %s", size_text(arena, (uint64_t)summary->bytes_before),
               size_text(arena, (uint64_t)summary->bytes_after));
    if (before != after)
        append(&out, "; %s %s", counted(arena, after > before ? after - before : before - after, "Cast"),
               after > before ? "more" : "fewer");
    line(sink, "  %s", buffer_text(&out));
}

void print_precision(Sink *sink, Arena *arena, const PrecisionSummary *summary) {
    const char *goal = element_name(summary->goal);
    print_totals(sink, arena, summary);
    if (summary->floored_masks)
        line(sink, "  the mask of %s is raised to at least %g, so that it fits %s",
             counted(arena, summary->floored_masks, "node"), MASK_FLOOR, goal);
    if (summary->retyped_defaults.count)
        line(sink, "  inputs that hold weights are %s now: %s", goal, values_text(arena, summary->retyped_defaults));
    if (summary->strained.count)
        styled_line(sink, YELLOW, "  these are %s as --convert-io asks, but may not fit: %s", goal,
                    values_text(arena, summary->strained));
    for (Reason reason = NO_REASON + 1; reason < REASON_COUNT; reason++) {
        const KeptNodes *kept = &summary->kept[reason];
        if (!kept->count)
            continue;
        line(sink, "  %s kept: %s", counted(arena, kept->count, "node"), reason_words(reason));
        styled_line(sink, DIM, "    %s", nodes_text(arena, kept));
    }
}

static cJSON *kept_json(Reason reason, const KeptNodes *kept) {
    cJSON *object = cJSON_CreateObject(), *locations = cJSON_CreateArray();
    add_string(object, "reason", reason_name(reason));
    add_string(object, "message", reason_words(reason));
    add_integer(object, "count", (int64_t)kept->count);
    EACH (location, kept->locations)
        cJSON_AddItemToArray(locations, location_json(location));
    add_item(object, "locations", locations);
    return object;
}

cJSON *precision_json(const PrecisionSummary *summary) {
    cJSON *object = cJSON_CreateObject(), *kept = cJSON_CreateArray();
    add_string(object, "type", element_name(summary->goal));
    add_integer(object, "converted", (int64_t)summary->converted);
    add_integer(object, "casts_before", (int64_t)summary->casts_before);
    add_integer(object, "casts_after", (int64_t)summary->casts_after);
    add_integer(object, "bytes_before", summary->bytes_before);
    add_integer(object, "bytes_after", summary->bytes_after);
    add_integer(object, "raised_masks", (int64_t)summary->floored_masks);
    add_item(object, "retyped_weight_inputs", json_strings(summary->retyped_defaults));
    add_item(object, "may_not_fit", json_strings(summary->strained));
    for (Reason reason = NO_REASON + 1; reason < REASON_COUNT; reason++)
        if (summary->kept[reason].count)
            cJSON_AddItemToArray(kept, kept_json(reason, &summary->kept[reason]));
    add_item(object, "kept", kept);
    return object;
}
