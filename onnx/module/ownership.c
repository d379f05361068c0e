// Telling the weights that onnxvet wrote from a checkpoint of the same name.
#include "onnx/module/module.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

// Release 0.1.0 put no mark in the weights, and began its modules so.
#define UNMARKED_MODULE "\"\"\"Written by onnxvet from an ONNX model.\"\"\""
#define WEIGHT_READ "tensors[\""

const char *weights_path(Arena *arena, const char *python) {
    return text(arena, "%.*s.safetensors", (int)(strlen(python) - strlen(".py")), python);
}

// Opening a pipe could wait for ever.
static FILE *open_plain(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
}

static cJSON *read_header(Arena *arena, const char *path) {
    FILE *file = open_plain(path);
    if (!file)
        return NULL;
    uint64_t length;
    cJSON *header = NULL;
    if (fread(&length, sizeof length, 1, file) == 1 && length <= MAX_SAFETENSORS_HEADER_BYTES) {
        char *json = arena_alloc(arena, length + 1, 1);
        header = fread(json, 1, length, file) == length ? cJSON_Parse(json) : NULL;
    }
    fclose(file);
    return header;
}

// The names that an unmarked module reads, each with its place among them, from 1. Fails for any other file.
static bool read_weight_names(Arena *arena, const char *python, Table *places) {
    FILE *file = open_plain(python);
    if (!file)
        return false;
    char *line = NULL;
    size_t room = 0;
    bool unmarked = getline(&line, &room, file) > 0 && starts_with(line, UNMARKED_MODULE);
    while (unmarked && getline(&line, &room, file) > 0) {
        const char *name = strstr(line, WEIGHT_READ);
        if (!name)
            continue;
        name += strlen(WEIGHT_READ);
        size_t place = places->count + 1;
        table_entry_copying(arena, places, name, strcspn(name, "\""))->value = COPY_ARRAY(arena, size_t, &place, 1);
    }
    free(line);
    fclose(file);
    return unmarked;
}

// Within one type, onnxvet keeps the module's order. The safetensors library, which saves tuned weights, sorts by name.
static bool matches_unmarked_module(Arena *arena, const cJSON *header, const char *python) {
    Table places = {0}, latest_by_type = {0};
    if (!read_weight_names(arena, python, &places) || (size_t)cJSON_GetArraySize(header) != places.count)
        return false;
    for (const cJSON *entry = header->child; entry; entry = entry->next) {
        const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(entry, "dtype"));
        size_t *place = table_get(&places, entry->string);
        if (!type || !place)
            return false;
        size_t **latest = (size_t **)table_slot(arena, &latest_by_type, type);
        if (*latest && **latest >= *place)
            return false;
        *latest = place;
    }
    return true;
}

bool holds_foreign_weights(Arena *arena, const char *python) {
    const char *path = weights_path(arena, python);
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    cJSON *header = read_header(arena, path);
    const char *producer =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(header, METADATA_KEY), PRODUCER_KEY));
    bool ours = producer ? same_text(producer, PRODUCER)
                         : cJSON_IsObject(header) && matches_unmarked_module(arena, header, python);
    cJSON_Delete(header);
    return !ours;
}
