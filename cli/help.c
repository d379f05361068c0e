#include "cli/options.h"

#include <stdio.h>

enum { HELP_WIDTH = 80, TERM_INDENT = 2, TERM_GAP = 2 };

static const char *flag_form(Arena *arena, const Flag *flag) {
    return text(arena, "%s--%s%s%s", flag->letter ? text(arena, "-%c, ", flag->letter) : "    ", flag->name,
                flag->argument ? " " : "", flag->argument ? flag->argument : "");
}

static const char *flag_description(Arena *arena, const Command *command, const Flag *flag) {
    if (flag->words == FORMAT_NAMES)
        return text(arena, "%s: %s", flag->help, joined(arena, words_of(arena, command->formats), " or "));
    return text(arena, "%s%s", flag->help, flag->kind == MANY_VALUES ? " (repeatable)" : "");
}

static const char *command_form(Arena *arena, const Command *command) {
    return text(arena, "%s %s", command->name, command->operands);
}

static size_t widened(size_t width, const char *term) {
    return strlen(term) > width ? strlen(term) : width;
}

// Prints a term in a column of `width`, and wraps its description beside it.
static void print_entry(Arena *arena, const char *term, size_t width, const char *description) {
    size_t margin = TERM_INDENT + width + TERM_GAP, column = margin;
    printf("%*s%-*s", TERM_INDENT, "", (int)(width + TERM_GAP), term);
    Names words = words_of(arena, description);
    EACH (word, words) {
        if (column > margin && column + 1 + strlen(*word) > HELP_WIDTH) {
            printf("\n%*s", (int)margin, "");
            column = margin;
        }
        column += (size_t)printf("%s%s", column > margin ? " " : "", *word);
    }
    putchar('\n');
}

static void print_flags(Arena *arena, const Command *command) {
    size_t width = 0;
    EACH (flag, flags)
        if (flag->commands & command->bit)
            width = widened(width, flag_form(arena, flag));
    for (FlagGroup group = 0; group < FLAG_GROUP_COUNT; group++) {
        bool has_heading = false;
        EACH (flag, flags) {
            if (flag->group != group || !(flag->commands & command->bit))
                continue;
            if (!has_heading)
                printf("\n%s:\n", flag_group_headings[group]);
            has_heading = true;
            print_entry(arena, flag_form(arena, flag), width, flag_description(arena, command, flag));
        }
    }
}

static void print_commands(Arena *arena) {
    size_t width = 0;
    EACH (command, commands)
        width = widened(width, command_form(arena, command));
    EACH (command, commands)
        print_entry(arena, command_form(arena, command), width, command->summary);
}

void print_help(Arena *arena, const Command *command) {
    if (command) {
        printf("usage: onnxvet %s [OPTION]... %s\n\n%s.\n", command->name, command->operands, command->summary);
        print_flags(arena, command);
    } else {
        puts("usage: onnxvet COMMAND [OPTION]...\n\n"
             "Validate, repair, simplify, convert and compare ONNX models, and map them to\nPyTorch.\n");
        print_commands(arena);
        puts("\n'onnxvet COMMAND --help' lists a command's options.");
    }
    puts("\nExit status: 0 success, 1 a model has an error or cannot be converted,\n"
         "2 wrong usage or a file that cannot be read or written.\n"
         "'man onnxvet' has the manual.");
}
