#include "onnx/annotate/identifiers.h"

#include "onnx/annotate/call.h"

#include <ctype.h>
#include <stdlib.h>

// A longer name keeps its end, which is the part that differs.
enum { LONGEST_IDENTIFIER = 72 };

static TableEntry *entry_for(Identifiers *identifiers, const char *name, size_t length) {
    return table_entry_copying(identifiers->arena, &identifiers->taken, name, length);
}

static bool take(Identifiers *identifiers, const char *name, size_t length) {
    TableEntry *entry = entry_for(identifiers, name, length);
    bool free = !entry->value;
    entry->value = free ? NEW(identifiers->arena, size_t) : entry->value;
    return free;
}

Identifiers new_identifiers(Arena *arena, const char *reserved) {
    Identifiers identifiers = {arena};
    reserve_names_in(&identifiers, reserved);
    return identifiers;
}

bool is_taken(const Identifiers *identifiers, const char *name) {
    return table_get(&identifiers->taken, name) != NULL;
}

size_t next_name(const char **position) {
    const char *at = *position;
    while (*at) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        if (length && !strchr(DIGITS, *at) && (at == *position || at[-1] != '.')) {
            *position = at;
            return length;
        }
        char quote = *at;
        at += length ? length : quote == '#' ? strcspn(at, "\n") : 1;
        if (quote != '"' && quote != '\'')
            continue;
        while (*at && *at != quote)
            at += *at == '\\' && at[1] ? 2 : 1;
        at += *at != '\0';
    }
    *position = at;
    return 0;
}

bool mentions_name(const char *code, const char *name) {
    for (size_t length; (length = next_name(&code)); code += length)
        if (bytes_are((Bytes){length, code}, name))
            return true;
    return false;
}

static size_t number_after(const char *prefix, const char *name, size_t length) {
    size_t start = strlen(prefix);
    bool fits = length > start && starts_with(name, prefix) && strspn(name + start, DIGITS) == length - start;
    return fits ? strtoul(name + start, NULL, 10) : SIZE_MAX;
}

size_t input_position(const char *name, size_t length) {
    return number_after("x", name, length);
}

size_t size_position(const char *name, size_t length) {
    return number_after(SIZE_PREFIX, name, length);
}

const char *with_names_replaced(Arena *arena, const char *expression, Renamer renamer, void *context) {
    Buffer out = {.arena = arena};
    for (const char *at = expression, *copied = at;; copied = at) {
        size_t length = next_name(&at);
        append_bytes(&out, copied, (size_t)(at - copied));
        if (!length)
            return buffer_text(&out);
        const char *other = renamer(context, (Bytes){out.length, out.data}, at, &length);
        append_bytes(&out, other ? other : at, other ? strlen(other) : length);
        at += length;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a Renamer.
static const char *second_for_first(void *context, Bytes before, const char *name, size_t *length) {
    const char **pair = (const char **)context;
    (void)before;
    return bytes_are((Bytes){*length, name}, pair[0]) ? pair[1] : NULL;
}

const char *with_input_named(Arena *arena, const char *expression, const char *input, const char *name) {
    return with_names_replaced(arena, expression, second_for_first, (void *)(const char *[]){input, name});
}

void reserve_names_in(Identifiers *identifiers, const char *expression) {
    // A keyword argument's name hides nothing; a lambda's parameter with a default would.
    bool has_lambda = strstr(expression, "lambda");
    for (size_t length; (length = next_name(&expression)); expression += length)
        if (input_position(expression, length) == SIZE_MAX &&
            (has_lambda || expression[length] != '=' || expression[length + 1] == '='))
            take(identifiers, expression, length);
}

const char *plain_name(Arena *arena, const char *name) {
    // TorchScript's exporter names a node's result so.
    size_t length = strlen(name) - (ends_with(name, "_output_0") ? strlen("_output_0") : 0);
    char stem[LONGEST_IDENTIFIER];
    size_t kept = 0;
    for (size_t i = length > LONGEST_IDENTIFIER ? length - LONGEST_IDENTIFIER : 0; i < length; i++) {
        bool plain = isascii(name[i]) && isalnum((unsigned char)name[i]);
        // No _ comes first or twice, so no name is private or special.
        if (plain || (kept && stem[kept - 1] != '_'))
            stem[kept++] = (char)(plain ? name[i] : '_');
    }
    const char *plain = text_copy(arena, stem, kept);
    return strchr(DIGITS, *plain) || starts_with(plain, "register_") ? text(arena, "v%s", plain) : plain;
}

const char *new_identifier(Identifiers *identifiers, const char *name) {
    const char *stem = plain_name(identifiers->arena, name), *candidate = stem;
    while (!take(identifiers, candidate, strlen(candidate)))
        candidate =
            text(identifiers->arena, "%s_%zu", stem, ++*(size_t *)entry_for(identifiers, stem, strlen(stem))->value);
    return candidate;
}

const char *numbered_identifier(Identifiers *identifiers, const char *stem, const char *joint) {
    const char *candidate = stem;
    joint = strchr(DIGITS, stem[strlen(stem) - 1]) ? "_" : joint;
    while (!take(identifiers, candidate, strlen(candidate)))
        candidate = text(identifiers->arena, "%s%s%zu", stem, joint,
                         1 + ++*(size_t *)entry_for(identifiers, stem, strlen(stem))->value);
    return candidate;
}
