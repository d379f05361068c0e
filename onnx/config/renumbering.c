#include "onnx/config/renumbering.h"

#include "onnx/ir/element.h"

#include <ctype.h>
#include <stdlib.h>

// People count layers with fewer digits.
enum { DIGITS_OF_A_COUNTER = 3 };

static bool is_letter(char c) {
    return isalpha((unsigned char)c);
}

static bool is_digit(char c) {
    return isdigit((unsigned char)c);
}

// "Add2", "n12" and "variable109" are an exporter's; "fc2" and "conv1" are a person's.
static bool is_counted_word(const char *name, const char *digits, const char *end) {
    const char *word = digits;
    while (word > name && is_letter(word[-1]))
        word--;
    bool is_size = word > name && is_digit(word[-1]); // As in "3x3".
    return (digits - word <= 1 && !is_size) || isupper((unsigned char)*word) || end - digits >= DIGITS_OF_A_COUNTER;
}

// Digits within a name, as in "layers.0.weight" and "/layer1/Add", tell its layer, unless an underscore sets them off.
static bool is_counter(const char *name, const char *digits, const char *end) {
    if (digits > name && digits[-1] == '_')
        return !is_letter(*end);
    return (!*end || *end == ':') && is_counted_word(name, digits, end);
}

void append_name(Buffer *out, const char *name, Numbering kept) {
    for (const char *at = name; at && *at;) {
        const char *digits = at + strcspn(at, DIGITS), *end = digits + strspn(digits, DIGITS), *stop = end;
        if (end > digits && kept >= NO_INDICES && digits > name && digits[-1] == '#')
            stop = digits;
        else if (end > digits && kept >= NO_COUNTERS && is_counter(name, digits, end))
            // The first of a kind has no counter at all: "Add", then "Add_1".
            for (stop = digits; stop > at && strchr("_.", stop[-1]);)
                stop--;
        append_bytes(out, at, (size_t)(stop - at));
        at = end;
    }
}

// The next piece of a message: a quoted name, a word, or one other byte. An apostrophe within a word opens no name.
static size_t piece_length(const char *message, const char *at) {
    bool opens = *at == '\'' && (at == message || !isalnum((unsigned char)at[-1]));
    const char *closing = opens ? strchr(at + 1, '\'') : NULL;
    size_t word = strspn(at, WORD_CHARACTERS "#");
    return closing ? (size_t)(closing + 1 - at) : word ? word : 1;
}

static bool follows(const char *message, const char *at, const char *words) {
    return (size_t)(at - message) >= strlen(words) && starts_with(at - strlen(words), words);
}

static void append_piece(Buffer *out, const char *message, const char *at, size_t length, Numbering kept) {
    bool is_quoted = *at == '\'' && length > 1;
    if (kept >= NO_INDICES && is_digit(*at) && follows(message, at, "node "))
        return;
    // Outside quotes, only a symbol such as unk__12 or a graph's path is a name.
    if (!is_quoted && !memchr(at, '_', length) && !memchr(at, '#', length)) {
        append_bytes(out, at, length);
        return;
    }
    append_bytes(out, "'", is_quoted);
    append_name(out, is_quoted ? text_copy(out->arena, at + 1, length - 2) : text_copy(out->arena, at, length), kept);
    append_bytes(out, "'", is_quoted);
}

void append_message(Buffer *out, const char *message, Numbering kept) {
    for (const char *at = message; *at;) {
        size_t length = piece_length(message, at);
        append_piece(out, message, at, length, kept);
        at += length;
    }
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Statement statement_of(Arena *arena, const char *message) {
    Buffer out = {.arena = arena}, wording = {.arena = arena};
    append_message(&out, message, NO_COUNTERS);
    const char *plain = buffer_text(&out);
    Names facts = {0};
    for (const char *at = plain; *at;) {
        size_t length = piece_length(plain, at);
        // A shape or a string is one fact, and so is a number with its sign and its point.
        if ((*at == '[' && strchr(at, ']')) || *at == '"')
            length += strcspn(at + 1, *at == '[' ? "]" : "\"");
        else if (is_digit(at[*at == '-']))
            while (is_digit(at[length]) || (at[length] == '.' && is_digit(at[length + 1])))
                length++;
        const char *piece = length > 1 || is_digit(*at) ? text_copy(arena, at, length) : NULL;
        bool is_fact = piece && (strpbrk(piece, DIGITS "'[\"_") || element_named(piece) || at[length] == '=');
        if (is_fact)
            PUSH(arena, facts, piece);
        append_bytes(&wording, is_fact ? "*" : at, is_fact ? 1 : length);
        at += length + (*at == '"' && at[length]);
    }
    if (facts.count)
        qsort((void *)facts.items, facts.count, sizeof *facts.items, by_text);
    return (Statement){facts, plain, buffer_text(&wording)};
}

bool facts_agree(Names a, Names b) {
    Names few = a.count < b.count ? a : b, many = a.count < b.count ? b : a;
    size_t found = 0;
    EACH (fact, many)
        found += found < few.count && same_text(few.items[found], *fact);
    return found == few.count;
}

// In the same words, each fact must keep its place: "3 against 2" is not "2 against 3".
bool statements_agree(Statement a, Statement b) {
    return same_text(a.wording, b.wording) ? same_text(a.text, b.text) : facts_agree(a.facts, b.facts);
}
