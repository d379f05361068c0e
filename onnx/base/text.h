// Building, comparing and escaping strings.
#pragma once

#include "onnx/base/list.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define WORD_CHARACTERS LETTERS DIGITS
#define PYTHON_KEYWORDS                                                                                                \
    "False None True and as assert async await break class continue def del elif else except finally for from global " \
    "if import in is lambda nonlocal not or pass raise return try while with yield "

// Bytes that may hold anything and need not end in a NUL. Laid out as protobuf-c's, so lists can be borrowed.
typedef struct __attribute__((may_alias)) {
    size_t length;
    const char *data;
} Bytes;

typedef SPAN(Bytes) Strings;

// A string under construction: `Buffer out = {.arena = arena};`.
typedef struct {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Buffer;

void append_bytes(Buffer *out, const void *bytes, size_t length);
void append_string(Buffer *out, const char *string);
PRINTF_LIKE(2) void append(Buffer *out, const char *format, ...);
// Appends a double-quoted Python literal, whatever the bytes.
void append_quoted(Buffer *out, Bytes string);
// The string so far, never NULL.
const char *buffer_text(const Buffer *out);

PRINTF_LIKE(2) const char *text(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) const char *text_from_list(Arena *arena, const char *format, va_list arguments);
const char *text_copy(Arena *arena, const char *start, size_t length);
// "a, b or c", with `last` as the last separator.
const char *joined(Arena *arena, Names names, const char *last);
// "1 input", "2 inputs".
const char *counted(Arena *arena, size_t count, const char *noun);
// "[1,2,3]", shortened if long.
const char *ints_text(Arena *arena, Ints ints);
// "1,234,567".
const char *grouped(Arena *arena, int64_t number);
// "12 bytes", "3.4 MiB".
const char *size_text(Arena *arena, uint64_t bytes);
// The words of a space-separated string.
Names words_of(Arena *arena, const char *words);
// Whether it is one of those. `words` may be NULL.
bool has_word(const char *words, const char *word);

// The bytes of the UTF-8 character at the start of a string, or 0 if it is not a legal one.
size_t utf8_length(const char *string);
// Replaces what is not UTF-8 by U+FFFD.
const char *valid_utf8(Arena *arena, const char *string);
// Writes control characters and what is not UTF-8 as escapes, so that the string is one inert line.
const char *printable(Arena *arena, const char *string);

// Looks for the name that a misspelling meant: `Nearest nearest = {.wanted = word};`, then offer each candidate.
typedef struct {
    const char *wanted;
    const char *best; // NULL while nothing is near.
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
const char *nearest_name(const char *wanted, Names candidates);

static inline bool same_text(const char *a, const char *b) {
    return a == b || (*a == *b && strcmp(a, b) == 0);
}

static inline bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && same_text(string + length - tail, suffix);
}

static inline Bytes bytes_of(const char *string) {
    return (Bytes){strlen(string), string};
}

static inline bool same_bytes(Bytes a, Bytes b) {
    return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool bytes_are(Bytes bytes, const char *string) {
    return same_bytes(bytes, bytes_of(string));
}
// Quoted if a shell would not take it as one word.
const char *shell_word(Arena *arena, const char *word);
