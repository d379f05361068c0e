#include "cli/report/markdown_text.h"

#define ALPHABET "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// So many hexadecimal digits become a link, if a commit starts with them.
enum { SHORTEST_COMMIT = 7 };

static const char *fence_for(Arena *arena, const char *string, size_t shortest) {
    size_t length = shortest;
    for (const char *at = string; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = strspn(at, "`") >= length ? strspn(at, "`") + 1 : length;
    return memset(arena_alloc(arena, length + 1, 1), '`', length);
}

const char *markdown_code(Arena *arena, const char *string, bool in_table) {
    const char *shown = printable(arena, string), *fence = fence_for(arena, shown, 1);
    const char *padding = !*shown || fence[1] ? " " : "";
    Buffer out = {.arena = arena};
    append(&out, "%s%s", fence, padding);
    for (const char *at = shown; *at; at++) {
        // Readers disagree on whether a pipe is escaped after two backslashes.
        if (in_table && *at == '|')
            append_string(&out, at > shown && at[-1] == '\\' ? "\\x7c" : "\\|");
        else
            append_bytes(&out, at, 1);
    }
    append(&out, "%s%s", padding, fence);
    return out.data;
}

static bool is_number(const char *word) {
    word += *word == '+' || *word == '-';
    const char *end = word + strspn(word, DIGITS ",.");
    return *word && strchr(DIGITS, *word) && (!*end || same_text(end, "%"));
}

static bool is_plain(const char *word) {
    size_t length = strlen(word);
    if (same_text(word, "www") || (length >= SHORTEST_COMMIT && strspn(word, DIGITS "abcdefABCDEF") == length))
        return false;
    if (is_number(word))
        return true;
    // A key such as GH-12 is a link too.
    for (const char *dash = word; (dash = strchr(dash, '-')); dash++)
        if (dash[1] && strchr(DIGITS, dash[1]))
            return false;
    return length && strchr(ALPHABET, *word) && strspn(word, ALPHABET DIGITS "-'") == length;
}

// The length of the words in single quotes that start here, with the quotes; or 0.
static size_t quoted_length(const char *at) {
    for (const char *end = at; *at == '\'' && (end = strchr(end + 1, '\''));)
        if (!end[1] || strchr(" ,.;:)", end[1]))
            return (size_t)(end + 1 - at);
    return 0;
}

// A word, with the punctuation around it.
typedef struct {
    const char *opening, *core, *closing;
    bool is_code;
} Word;

static Word read_word(Arena *arena, const char **rest) {
    const char *start = *rest + (**rest == '(');
    size_t quoted = quoted_length(start), length = quoted + strcspn(start + quoted, " "), core = length;
    while (core > quoted && strchr(start > *rest || !memchr(start, '(', core) ? ",.;:)" : ",.;:", start[core - 1]))
        core--;
    bool is_quoted = quoted && core == quoted;
    Word word = {start > *rest ? "(" : "", text_copy(arena, start + is_quoted, is_quoted ? core - 2 : core),
                 text_copy(arena, start + core, length - core)};
    word.is_code = is_quoted || (core && !is_plain(word.core));
    *rest = start + length + strspn(start + length, " ");
    return word;
}

// Code that follows code shares its span, and so does the number that ends a comparison.
static void extend_code(Arena *arena, Word *word, const char **rest) {
    Buffer core = {.arena = arena};
    append_string(&core, word->core);
    for (const char *ahead = *rest; word->is_code && core.length && !*word->closing && *ahead && !strchr("('", *ahead);
         *rest = ahead) {
        Word next = read_word(arena, &ahead);
        if (!next.is_code && !(is_number(next.core) && strchr("=<>%", core.data[core.length - 1])))
            break;
        append(&core, " %s", next.core);
        // A bracket that the span opened closes within it.
        const char *opened = strrchr(core.data, '(');
        bool closes = *next.closing == ')' && opened && !strchr(opened, ')');
        append_bytes(&core, ")", closes);
        *word = (Word){word->opening, buffer_text(&core), next.closing + closes, true};
    }
}

const char *markdown_prose(Arena *arena, const char *string, bool in_table) {
    Buffer out = {.arena = arena};
    const char *rest = printable(arena, string);
    for (rest += strspn(rest, " "); *rest;) {
        Word word = read_word(arena, &rest);
        extend_code(arena, &word, &rest);
        append(&out, "%s%s%s%s", word.opening, word.is_code ? markdown_code(arena, word.core, in_table) : word.core,
               word.closing, *rest ? " " : "");
    }
    return buffer_text(&out);
}

const char *markdown_block(Arena *arena, const char *lines) {
    const char *fence = fence_for(arena, lines, 3);
    return text(arena, "%stext\n%s%s", fence, lines, fence);
}

Names markdown_table(Arena *arena, const Grid *grid) {
    Names lines = {0};
    bool is_used[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < grid->cells.count; i++)
        is_used[i % grid->columns] |= *grid->cells.items[i] != 0;
    for (size_t start = 0; start < grid->cells.count; start += grid->columns) {
        Buffer row = {.arena = arena}, rule = {.arena = arena};
        for (size_t column = 0; column < grid->columns; column++)
            if (is_used[column]) {
                append(&row, "| %s ", markdown_prose(arena, grid->cells.items[start + column], true));
                append_string(&rule, grid->right_aligned >> column & 1 ? "| ---: " : "| --- ");
            }
        PUSH(arena, lines,
             start ? text(arena, "%s|", buffer_text(&row))
                   : text(arena, "%s|\n%s|", buffer_text(&row), buffer_text(&rule)));
    }
    return lines;
}
