// JSON through cJSON, an item at a time.
#include "cli/report/sink.h"

#include <inttypes.h>

cJSON *json_string(const char *string) {
    if (!string)
        return cJSON_CreateNull();
    Arena scratch = {0};
    cJSON *item = cJSON_CreateString(valid_utf8(&scratch, string));
    arena_free(&scratch);
    return item;
}

cJSON *json_integer(int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    return cJSON_CreateRaw(digits);
}

cJSON *json_strings(Names strings) {
    cJSON *array = cJSON_CreateArray();
    EACH (string, strings)
        cJSON_AddItemToArray(array, json_string(*string));
    return array;
}

void add_item(cJSON *object, const char *key, cJSON *item) {
    cJSON_AddItemToObjectCS(object, key, item);
}

void add_string(cJSON *object, const char *key, const char *string) {
    if (string)
        add_item(object, key, json_string(string));
}

void add_integer(cJSON *object, const char *key, int64_t value) {
    add_item(object, key, json_integer(value));
}

static void new_line(Sink *sink) {
    static const char spaces[] = "                ";
    put(sink, "\n");
    put(sink, spaces + sizeof spaces - 1 - 2 * (size_t)sink->depth);
}

static void start_item(Sink *sink, const char *key) {
    put(sink, sink->has_items ? "," : "");
    if (sink->depth)
        new_line(sink);
    if (key) {
        put(sink, "\"");
        put(sink, key);
        put(sink, "\": ");
    }
    sink->has_items = true;
}

void json_open(Sink *sink, const char *key, char bracket) {
    start_item(sink, key);
    put(sink, bracket == '[' ? "[" : "{");
    sink->closers[sink->depth++] = bracket == '[' ? ']' : '}';
    sink->has_items = false;
}

void json_close(Sink *sink) {
    sink->depth--;
    if (sink->has_items)
        new_line(sink);
    put(sink, (char[]){sink->closers[sink->depth], sink->depth ? '\0' : '\n', '\0'});
    sink->has_items = true;
}

// cJSON leaves DEL and the 8-bit controls as they are, and a terminal would obey them.
static void put_without_controls(Sink *sink, char *json) {
    for (char *at = json; (at = strpbrk(at, sink->escapes_markup ? "\x7f\xc2<" : "\x7f\xc2")); at++) {
        size_t lead = *at == '\xc2';
        unsigned code = (unsigned char)at[lead];
        if (code >= 0xa0)
            continue;
        *at = '\0';
        put(sink, json);
        styled(sink, PLAIN, "\\u%04x", code);
        at += lead;
        json = at + 1;
    }
    put(sink, json);
}

void json_put(Sink *sink, const char *key, cJSON *item) {
    start_item(sink, key);
    char *json = cJSON_PrintUnformatted(item);
    if (!json)
        out_of_memory();
    put_without_controls(sink, json);
    cJSON_free(json);
    cJSON_Delete(item);
}
