#include "cli/usage.h"

#include "onnx/base/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { LISTED_CHOICES = 40 };

void usage_error(const char *format, ...) {
    static Arena arena;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "onnxvet: %s\n", printable(&arena, text_from_list(&arena, format, arguments)));
    va_end(arguments);
    discard_all_outputs();
    exit(EXIT_UNUSABLE);
}

size_t choose(Arena *arena, const char *what, const char *value, Names choices) {
    for (size_t i = 0; i < choices.count; i++)
        if (same_text(choices.items[i], value))
            return i;
    const char *meant = nearest_name(value, choices);
    if (meant)
        usage_error("%s '%s'; did you mean %s?", what, value, meant);
    if (choices.count > LISTED_CHOICES)
        usage_error("%s '%s'", what, value);
    usage_error("%s '%s'; use %s", what, value, joined(arena, choices, " or "));
}

bool parse_count(const char *digits, int64_t *count) {
    errno = 0;
    *count = strtoll(digits, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")] && !errno;
}
