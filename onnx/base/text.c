#include "onnx/base/text.h"

#include "onnx/base/limits.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum { LISTED_INTS = 16 };

void append_bytes(Buffer *out, const void *bytes, size_t length) {
    if (out->length + length >= out->capacity) {
        out->capacity = 2 * (out->length + length) + 16;
        char *grown = arena_alloc(out->arena, out->capacity, 1);
        out->data = out->length ? memcpy(grown, out->data, out->length) : grown;
    }
    if (length)
        memcpy(out->data + out->length, bytes, length);
    out->length += length;
    out->data[out->length] = '\0';
}

void append_string(Buffer *out, const char *string) {
    append_bytes(out, string, strlen(string));
}

// Formats into `room` if the result fits there, else into the arena.
__attribute__((format(printf, 4, 0))) static Bytes formatted(Arena *arena, char *room, size_t size, const char *format,
                                                             va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(room, size, format, arguments);
    if (length < 0)
        out_of_memory();
    if ((size_t)length >= size) {
        room = arena_alloc(arena, (size_t)length + 1, 1);
        vsnprintf(room, (size_t)length + 1, format, again);
    }
    va_end(again);
    return (Bytes){(size_t)length, room};
}

void append(Buffer *out, const char *format, ...) {
    char room[256];
    va_list arguments;
    va_start(arguments, format);
    Bytes piece = formatted(out->arena, room, sizeof room, format, arguments);
    va_end(arguments);
    append_bytes(out, piece.data, piece.length);
}

const char *buffer_text(const Buffer *out) {
    return out->data ? out->data : "";
}

const char *text_from_list(Arena *arena, const char *format, va_list arguments) {
    char room[256];
    Bytes result = formatted(arena, room, sizeof room, format, arguments);
    return result.data == room ? text_copy(arena, room, result.length) : result.data;
}

const char *text(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *result = text_from_list(arena, format, arguments);
    va_end(arguments);
    return result;
}

const char *text_copy(Arena *arena, const char *start, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

const char *joined(Arena *arena, Names names, const char *last) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < names.count; i++)
        append(&out, "%s%s", i == 0 ? "" : i + 1 == names.count ? last : ", ", names.items[i]);
    return buffer_text(&out);
}

const char *counted(Arena *arena, size_t count, const char *noun) {
    return text(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *ints_text(Arena *arena, Ints ints) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < ints.count && i < LISTED_INTS; i++)
        append(&out, "%s%" PRId64, i ? "," : "", ints.items[i]);
    return text(arena, "[%s%s]", buffer_text(&out), ints.count > LISTED_INTS ? ",..." : "");
}

const char *grouped(Arena *arena, int64_t number) {
    return number < 1000 ? text(arena, "%lld", (long long)number)
                         : text(arena, "%s,%03d", grouped(arena, number / 1000), (int)(number % 1000));
}

const char *size_text(Arena *arena, uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024)
        return counted(arena, bytes, "byte");
    size_t unit = 0;
    for (; bytes >= UINT64_C(1024) * 1024; unit++)
        bytes /= 1024;
    return text(arena, "%.1f %s", (double)bytes / 1024, units[unit]);
}

Names words_of(Arena *arena, const char *words) {
    Names names = {0};
    while (*(words += strspn(words, " "))) {
        size_t length = strcspn(words, " ");
        PUSH(arena, names, text_copy(arena, words, length));
        words += length;
    }
    return names;
}

bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; at && length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

// The character at the start of a string, and its length in bytes: 0 if it is not legal UTF-8.
static size_t decode(const char *string, uint32_t *code) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xF8 ? 0 : *code >= 0xF0 ? 4 : *code >= 0xE0 ? 3 : *code >= 0xC0 ? 2 : 0;
    *code &= 0xFFU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < lowest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

size_t utf8_length(const char *string) {
    uint32_t code;
    return decode(string, &code);
}

// Controls, line separators, the marks that reorder text on a screen, and the two characters that XML forbids.
static bool is_active(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

static bool is_plain_ascii(const char *string) {
    while (*string >= ' ' && *string < 0x7F)
        string++;
    return !*string;
}

// Appends one character, as an escape if need be, and returns how many bytes it had.
static size_t append_inert(Buffer *out, const char *string) {
    uint32_t code;
    size_t length = decode(string, &code);
    if (!length)
        append(out, "\\x%02x", (unsigned char)*string);
    else if (is_active(code))
        append(out, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
    else
        append_bytes(out, string, length);
    return length ? length : 1;
}

const char *printable(Arena *arena, const char *string) {
    if (is_plain_ascii(string))
        return string;
    Buffer out = {.arena = arena};
    while (*string)
        string += append_inert(&out, string);
    return buffer_text(&out);
}

void append_quoted(Buffer *out, Bytes string) {
    const char *terminated = text_copy(out->arena, string.data, string.length);
    append_string(out, "\"");
    for (size_t at = 0; at < string.length;) {
        if (terminated[at] == '"' || terminated[at] == '\\')
            append_string(out, "\\");
        at += append_inert(out, terminated + at);
    }
    append_string(out, "\"");
}

const char *valid_utf8(Arena *arena, const char *string) {
    if (is_plain_ascii(string))
        return string;
    Buffer out = {.arena = arena};
    while (*string) {
        size_t length = utf8_length(string);
        append_bytes(&out, length ? string : "\xEF\xBF\xBD", length ? length : 3);
        string += length ? length : 1;
    }
    return buffer_text(&out);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Edits between two names, ignoring case; swapping neighbours is one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_COMPARED_NAME_BYTES + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    size_t wanted = strnlen(nearest->wanted, MAX_COMPARED_NAME_BYTES + 1);
    size_t offered = strnlen(candidate, MAX_COMPARED_NAME_BYTES + 1), shorter = least(wanted, offered);
    if (wanted > MAX_COMPARED_NAME_BYTES || offered > MAX_COMPARED_NAME_BYTES || !shorter)
        return;
    size_t allowed = least(3, (wanted + 1) / 3);
    bool extends = shorter >= 3 && strncasecmp(nearest->wanted, candidate, shorter) == 0;
    if (!extends && wanted + offered - 2 * shorter > allowed)
        return;
    size_t distance = edit_distance(nearest->wanted, wanted, candidate, offered);
    if ((distance <= allowed || extends) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *nearest_name(const char *wanted, Names candidates) {
    Nearest nearest = {.wanted = wanted};
    EACH (candidate, candidates)
        nearest_offer(&nearest, *candidate);
    return nearest.best;
}

const char *shell_word(Arena *arena, const char *word) {
    if (*word && !word[strspn(word, WORD_CHARACTERS ":.=")])
        return word;
    Buffer out = {.arena = arena};
    for (const char *at = word; *at; at++)
        append(&out, *at == '\'' ? "'\\'%c" : "%c", *at);
    return text(arena, "'%s'", buffer_text(&out));
}
