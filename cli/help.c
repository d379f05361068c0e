#include "cli/options.h"

#include <stdio.h>

static void print_flags(Arena *arena, const Command *command) {
    EACH (flag, flags) {
        if (!(flag->commands & command->bit))
            continue;
        const char *form = text(arena, "%s--%s %s", flag->letter ? text(arena, "-%c, ", flag->letter) : "    ",
                                flag->name, flag->argument ? flag->argument : "");
        printf("  %-30s %s", form, flag->help);
        if (flag->words == FORMAT_NAMES)
            printf(": %s", joined(arena, words_of(arena, command->formats), " or "));
        puts(flag->kind == MANY_VALUES ? " (repeatable)" : "");
    }
}

void print_help(Arena *arena, const Command *command) {
    if (command) {
        printf("usage: onnxvet %s [OPTION]... %s\n\n%s.\n\n", command->name, command->operands, command->summary);
        print_flags(arena, command);
    } else {
        puts("usage: onnxvet COMMAND [OPTION]...\n\nValidate, convert and annotate ONNX models.\n");
        EACH (each, commands)
            printf("  %-32s %s\n", text(arena, "%s %s", each->name, each->operands), each->summary);
        puts("\n'onnxvet COMMAND --help' lists a command's options.");
    }
    puts("\nExit status: 0 success, 1 a model has an error or cannot be converted,\n"
         "2 wrong usage or a file that cannot be read or written.\n"
         "'man onnxvet' has the manual.");
}
