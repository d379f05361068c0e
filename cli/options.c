#include "cli/options.h"

#include "onnx/base/output.h"
#include "onnx/base/path.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPERAND = 1, FIRST_FLAG = 256 };

typedef struct {
    const char *name, *value;
} Given;

_Noreturn static void unknown_flag(const char *word) {
    Nearest nearest = {.wanted = word + strspn(word, "-")};
    EACH (flag, flags)
        nearest_offer(&nearest, flag->name);
    if (nearest.best && same_text(nearest.best, nearest.wanted) && starts_with(word, "--"))
        usage_error("%s takes no value", word);
    if (nearest.best)
        usage_error("no option %s; did you mean --%s?", word, nearest.best);
    usage_error("no option %s; see 'onnxvet --help'", word);
}

static void set_flag(Arena *arena, Options *options, const Flag *flag, const char *value) {
    void *field = (char *)options + flag->offset;
    if (value && !*value)
        usage_error("--%s needs %s, and its value is empty", flag->name, flag->argument);
    if (flag->kind == SWITCH)
        *(bool *)field = true;
    else if (flag->kind == ONE_VALUE)
        *(const char **)field = value;
    else
        PUSH(arena, *(Names *)field, value);
}

static void apply_flag(Arena *arena, Options *options, Given given) {
    unsigned bit = options->command ? options->command->bit : ~0U, takers = 0;
    EACH (flag, flags) {
        if (same_text(flag->name, given.name) && (flag->commands & bit)) {
            set_flag(arena, options, flag, given.value);
            return;
        }
        takers |= same_text(flag->name, given.name) ? flag->commands : 0;
    }
    Names names = {0};
    EACH (command, commands)
        if (command->bit & takers)
            PUSH(arena, names, command->name);
    usage_error("--%s is an option of %s, not of %s", given.name, joined(arena, names, " and "),
                options->command ? options->command->name : "");
}

static const Command *command_named(Arena *arena, const char *name) {
    Names names = {0};
    EACH (command, commands)
        PUSH(arena, names, command->name);
    if (ends_with(name, ".onnx") || ends_with(name, ".onnxtxt"))
        usage_error("a command must come first; did you mean 'onnxvet check %s'?", name);
    return &commands.items[choose(arena, "no command", name, names)];
}

// musl's getopt_long would stop at "-", as it does at "--".
static int next_argument(int count, char **arguments, const char *letters, const struct option *table) {
    if (optind >= count || !same_text(arguments[optind], "-"))
        return getopt_long(count, arguments, letters, table, NULL);
    optarg = arguments[optind++];
    return OPERAND;
}

// Sorts the arguments into flags and operands. The command may stand anywhere, so flags are applied afterwards.
static Given *split_arguments(Arena *arena, int count, char **arguments, Names *operands) {
    struct option *table = NEW_ARRAY(arena, struct option, flags.count + 1);
    Buffer letters = {.arena = arena};
    append_string(&letters, "-:");
    for (size_t i = 0; i < flags.count; i++) {
        const Flag *flag = &flags.items[i];
        table[i] = (struct option){flag->name, flag->kind != SWITCH, NULL, FIRST_FLAG + (int)i};
        if (flag->letter)
            append(&letters, "%c%s", flag->letter, flag->kind == SWITCH ? "" : ":");
    }
    LIST(Given) given = {0};
    for (int at = optind, code; (code = next_argument(count, arguments, letters.data, table)) != -1; at = optind) {
        const char *word = text_copy(arena, arguments[at], strcspn(arguments[at], "="));
        const Flag *found = code >= FIRST_FLAG ? &flags.items[code - FIRST_FLAG] : NULL;
        EACH (flag, flags)
            found = flag->letter == code ? flag : found;
        if (code == OPERAND)
            PUSH(arena, *operands, optarg);
        else if (code == ':')
            usage_error("%s needs a value", word);
        // An abbreviation would stop working when a later release adds a flag that starts the same.
        else if (!found || (code >= FIRST_FLAG && !same_text(word + 2, found->name)))
            unknown_flag(word);
        else
            PUSH(arena, given, (Given){found->name, found->kind == SWITCH ? NULL : optarg});
    }
    for (int i = optind; i < count; i++)
        PUSH(arena, *operands, arguments[i]);
    PUSH(arena, given, (Given){0});
    return given.items;
}

static void check_usage(Arena *arena, const Options *options) {
    const Command *command = options->command;
    size_t count = options->operands.count;
    if (count < command->least || count > command->most)
        usage_error("too %s operands; usage: onnxvet %s %s", count < command->least ? "few" : "many", command->name,
                    command->operands);
    if (!options->output && !options->python && (command->bit & (CONVERT | ANNOTATE)))
        usage_error("%s needs -o OUT, the file to write%s", command->name,
                    command->bit == ANNOTATE ? ", or --python FILE.py" : "");
    if (options->output && ends_with(options->output, ".onnxtxt"))
        usage_error("models are written in the binary form; name the output .onnx");
    if (options->python && !ends_with(options->python, ".py"))
        usage_error("--python needs a file whose name ends in .py");
    if (options->format)
        choose(arena, text(arena, "%s has no format", command->name), options->format,
               words_of(arena, command->formats));
    if (options->config && options->no_config)
        usage_error("give --config or --no-config, not both");
    if (options->color)
        choose(arena, "--color cannot be", options->color, words_of(arena, COLOR_CHOICES));
}

// Any name for standard output, such as /dev/stdout, becomes "-".
static const char *destination(const char *path) {
    return path && !same_text(path, NULL_DEVICE) && is_open_as(path, STDOUT_FILENO) ? "-" : path;
}

Options read_options(Arena *arena, int count, char **arguments) {
    Options options = {0};
    Names words = {0};
    const Given *given = split_arguments(arena, count, arguments, &words);
    options.help = words.count && same_text(words.items[0], "help");
    for (size_t i = options.help; i < words.count; i++) {
        if (options.command)
            PUSH(arena, options.operands, words.items[i]);
        else
            options.command = command_named(arena, words.items[i]);
    }
    for (; given->name; given++)
        apply_flag(arena, &options, *given);
    if (options.version)
        puts("onnxvet " ONNXVET_VERSION);
    else if (options.help || !options.command)
        print_help(arena, options.command);
    if (options.version || options.help || !options.command)
        exit(options.version || options.help ? EXIT_SOUND : EXIT_UNUSABLE);
    check_usage(arena, &options);
    options.output = destination(options.output);
    options.report = destination(options.report);
    return options;
}
