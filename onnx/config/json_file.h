// Reading the JSON files that users write. The first mistake is kept, with its file and its line or key; after it,
// these calls give harmless values.
#pragma once

#include "onnx/base/text.h"

#include <cJSON.h>

typedef struct {
    Arena *arena; // Whatever is read is copied here.
    const char *path;
    cJSON *root;
    const char *error;
} JsonFile;

// A place in a file. `item` is NULL if it holds nothing.
typedef struct {
    JsonFile *file;
    const cJSON *item;
    const char *key; // "operators[2].inputs[0].type"
} Json;

typedef LIST(Json) JsonList;

// The file's object, which must have `version_key` at 1 and no keys but that, "$schema" and those in `keys`.
// It is read from `file->path` unless `contents` has data.
Json json_open_file(JsonFile *file, Bytes contents, const char *version_key, const char *keys);
// The steps of that, for a file that may have any keys: whatever it holds, if it has up to `limit` bytes.
Json json_parse_file(JsonFile *file, Bytes contents, size_t limit);
// A later version is a mistake, and so is a file of another kind.
bool json_has_version(Json top, const char *version_key);
// Gives the mistake, or NULL.
const char *json_close_file(JsonFile *file);

PRINTF_LIKE(2) void json_mistake(Json at, const char *format, ...);
// "ops.json: operators[2].name"
const char *json_place(Json at);

Json json_member(Json object, const char *key);
Json json_required(Json object, const char *key);
// An object may have only these space-separated keys.
void json_expect_keys(Json object, const char *keys);
JsonList json_items(Json array);
// An object's members; each item's `string` is its key.
JsonList json_members(Json object);

// These give `otherwise` for what is absent.
const char *json_text(Json at, const char *otherwise);
// A string that is not empty, and has no space at either end.
const char *json_name(Json at, const char *otherwise);
bool json_bool(Json at, bool otherwise);
int64_t json_whole(Json at, int64_t lowest, int64_t highest, int64_t otherwise);
// The position of `word` among the choices. Anything else is a mistake at that place, and gives -1.
int json_choose(Json at, const char *what, const char *word, Names choices);
Names json_texts(Json array);
