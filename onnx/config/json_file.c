#include "onnx/config/json_file.h"

#include "onnx/base/limits.h"
#include "onnx/base/table.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { LISTED_CHOICES = 32, QUOTED_BYTES = 30 };

const char *json_place(Json at) {
    return *at.key ? text(at.file->arena, "%s: %s", at.file->path, at.key) : at.file->path;
}

void json_mistake(Json at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!at.file->error)
        at.file->error =
            text(at.file->arena, "%s: %s", json_place(at), text_from_list(at.file->arena, format, arguments));
    va_end(arguments);
}

static Bytes read_contents(Json top, size_t limit) {
    Buffer contents = {.arena = top.file->arena};
    FILE *stream = fopen(top.file->path, "rb");
    char chunk[BUFSIZ];
    for (size_t count; stream && contents.length <= limit && (count = fread(chunk, 1, sizeof chunk, stream));)
        append_bytes(&contents, chunk, count);
    if (!stream || ferror(stream))
        json_mistake(top, "cannot read it: %s", strerror(errno));
    if (stream)
        fclose(stream);
    return (Bytes){contents.length, buffer_text(&contents)};
}

// cJSON gives only a position, at or just after the mistake.
static const char *syntax_cause(Arena *arena, const char *start, const char *at) {
    const char *before = at;
    while (before > start && strchr(" \t\r\n]}", before[-1]))
        before--;
    if (!start[strspn(start, " \t\r\n")])
        return "the file is empty";
    if (before > start && before[-1] == ',' && (*at == ']' || *at == '}' || at[-1] == ']' || at[-1] == '}'))
        return "JSON allows no comma after the last item";
    if (strchr("/#", *at ? *at : ' ') || (at > start && strchr("/#", at[-1])))
        return "JSON has no comments";
    if (*at == '\'' || (at > start && at[-1] == '\''))
        return "JSON strings need double quotes";
    if (*at == '\\')
        return "a backslash in a JSON string must be doubled";
    if (!*at)
        return "the JSON ends too early";
    const char *last = at;
    while (last > start && strchr(" \t\r\n", last[-1]))
        last--;
    if (last > start && last < at && !strchr(",:[{", last[-1]) && strchr("\"[{", *at))
        return "a comma or colon is missing before this item";
    const char *word = at;
    while (word > start && at - word < QUOTED_BYTES && !strchr(" \t\r\n,:[{", word[-1]))
        word--;
    return text(arena, "this is not valid JSON: %.*s", QUOTED_BYTES, text_copy(arena, word, strcspn(word, "\r\n")));
}

static void parse(Json top, Bytes contents, size_t limit) {
    JsonFile *file = top.file;
    const char *start = text_copy(file->arena, contents.data, contents.length), *end = start;
    if (contents.length > limit)
        json_mistake(top, "it is larger than %s", size_text(file->arena, limit));
    else if (strlen(start) < contents.length)
        json_mistake(top, "it has NUL bytes, as UTF-16 does; save it as UTF-8");
    if (file->error || (file->root = cJSON_ParseWithOpts(start, &end, true)))
        return;
    size_t line = 1;
    for (const char *at = start; at < end; at++)
        line += *at == '\n';
    file->error = text(file->arena, "%s:%zu: %s", file->path, line, syntax_cause(file->arena, start, end));
}

Json json_parse_file(JsonFile *file, Bytes contents, size_t limit) {
    Json top = {file, NULL, ""};
    parse(top, contents.data ? contents : read_contents(top, limit), limit);
    top.item = file->root;
    return top;
}

bool json_has_version(Json top, const char *version_key) {
    Json version = json_member(top, version_key);
    if (json_whole(version, 1, INT32_MAX, 1) > 1)
        json_mistake(version, "this release of onnxvet reads version 1; update it");
    static const char *const kinds[][2] = {{"ops_version", "an operator file, for --ops"},
                                           {"target_version", "a target file, for --target"},
                                           {"config_version", "a configuration file, for --config"},
                                           {"report_version", "a report, for --baseline"}};
    for (size_t i = 0; i < COUNT(kinds) && !version.item; i++)
        if (json_member(top, kinds[i][0]).item)
            json_mistake(top, "this is %s", kinds[i][1]);
    return version.item;
}

Json json_open_file(JsonFile *file, Bytes contents, const char *version_key, const char *keys) {
    Json top = json_parse_file(file, contents, MAX_JSON_BYTES);
    bool has_version = json_has_version(top, version_key);
    json_expect_keys(top, text(file->arena, "$schema %s %s", version_key, keys));
    if (!has_version)
        json_mistake(top, "the key \"%s\" is missing; add \"%s\": 1", version_key, version_key);
    top.item = file->error ? NULL : top.item;
    return top;
}

const char *json_close_file(JsonFile *file) {
    cJSON_Delete(file->root);
    file->root = NULL;
    return file->error;
}

static bool is_a(Json at, cJSON_bool (*test)(const cJSON *), const char *kind) {
    if (at.item && !test(at.item))
        json_mistake(at, "this must be %s", kind);
    return at.item && !at.file->error;
}

static Json member_at(Json object, const cJSON *item, const char *key) {
    return (Json){object.file, item, text(object.file->arena, "%s%s%.200s", object.key, *object.key ? "." : "", key)};
}

Json json_member(Json object, const char *key) {
    return member_at(
        object, is_a(object, cJSON_IsObject, "an object") ? cJSON_GetObjectItemCaseSensitive(object.item, key) : NULL,
        key);
}

Json json_required(Json object, const char *key) {
    Json member = json_member(object, key);
    if (!member.item)
        json_mistake(object, "the key \"%s\" is missing", key);
    return member;
}

JsonList json_members(Json object) {
    JsonList members = {0};
    Table seen = {0};
    const cJSON *item, *parent = is_a(object, cJSON_IsObject, "an object") ? object.item : NULL;
    cJSON_ArrayForEach (item, parent) {
        if (!table_mark(object.file->arena, &seen, item->string, strlen(item->string)))
            json_mistake(object, "the key \"%s\" comes twice", item->string);
        PUSH(object.file->arena, members, member_at(object, item, item->string));
    }
    return members;
}

void json_expect_keys(Json object, const char *keys) {
    Names names = words_of(object.file->arena, keys);
    if (object.item && !cJSON_IsObject(object.item))
        json_mistake(object, "this must be an object, in { }; its keys are %s",
                     joined(object.file->arena, names, " and "));
    JsonList members = json_members(object);
    EACH (member, members)
        json_choose(object, "key", member->item->string, names);
}

JsonList json_items(Json array) {
    JsonList items = {0};
    const cJSON *item, *parent = is_a(array, cJSON_IsArray, "a list, in [ ]") ? array.item : NULL;
    cJSON_ArrayForEach (item, parent)
        PUSH(array.file->arena, items,
             (Json){array.file, item, text(array.file->arena, "%s[%zu]", array.key, items.count)});
    return items;
}

const char *json_text(Json at, const char *otherwise) {
    return is_a(at, cJSON_IsString, "a string") ? text(at.file->arena, "%s", at.item->valuestring) : otherwise;
}

const char *json_name(Json at, const char *otherwise) {
    const char *name = json_text(at, otherwise);
    if (at.item && name && (!*name || *name == ' ' || ends_with(name, " ")))
        json_mistake(at, *name ? "this starts or ends with a space" : "this is empty");
    return name;
}

bool json_bool(Json at, bool otherwise) {
    return is_a(at, cJSON_IsBool, "true or false, without quotes") ? cJSON_IsTrue(at.item) : otherwise;
}

int64_t json_whole(Json at, int64_t lowest, int64_t highest, int64_t otherwise) {
    if (!is_a(at, cJSON_IsNumber, "a number, without quotes"))
        return otherwise;
    double number = at.item->valuedouble;
    if (number == floor(number) && number >= (double)lowest && number <= (double)highest && fabs(number) <= 0x1p53)
        return (int64_t)number;
    if (highest >= INT32_MAX && lowest >= 0 && number < INT32_MAX)
        json_mistake(at, "this must be a whole number of %" PRId64 " or more", lowest);
    json_mistake(at, "this must be a whole number from %" PRId64 " to %" PRId64, lowest, highest);
    return otherwise;
}

int json_choose(Json at, const char *what, const char *word, Names choices) {
    for (size_t i = 0; i < choices.count && !at.file->error; i++)
        if (same_text(choices.items[i], word))
            return (int)i;
    if (at.file->error)
        return -1;
    const char *meant = nearest_name(word, choices);
    if (meant)
        json_mistake(at, "there is no %s \"%s\"; did you mean \"%s\"?", what, word, meant);
    else if (choices.count && choices.count <= LISTED_CHOICES)
        json_mistake(at, "there is no %s \"%s\"; use %s", what, word, joined(at.file->arena, choices, " or "));
    json_mistake(at, "there is no %s \"%s\"", what, word);
    return -1;
}

Names json_texts(Json array) {
    Names texts = {0};
    JsonList items = json_items(array);
    EACH (item, items)
        PUSH(array.file->arena, texts, json_text(*item, ""));
    return texts;
}
