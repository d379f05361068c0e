// The command line, read into one struct.
#pragma once

#include "cli/usage.h"

#define COLOR_CHOICES "auto always never"
#define PRECISIONS "float16 float32"
#define SHELLS "bash zsh fish"
#define FINDING_FORMATS "text json github junit sarif markdown"

typedef struct Run Run;

// One bit for each command, so that a flag can name those that take it.
enum {
    CHECK = 1,
    CONVERT = 2,
    ANNOTATE = 4,
    INSPECT = 8,
    OPS = 16,
    TARGETS = 32,
    EXPLAIN = 64,
    COMPLETIONS = 128,
    COMPARE = 256
};

typedef struct {
    const char *name;
    unsigned bit;
    const char *operands, *summary;
    size_t least, most; // Operands.
    const char *formats;
    void (*run)(Run *);
} Command;

typedef SPAN(Command) Commands;
extern const Commands commands;

typedef struct {
    const Command *command;
    Names operands;
    const char *format, *report, *color, *output, *python;
    Names dims, targets, ops, select, ignore;
    const char *config;
    bool no_config, strict, quiet, all;
    bool shapes, values;
    const char *node, *context;
    bool standard, inline_functions, refresh_shapes, strip_metadata, drop_unused_imports, external_data;
    bool fix, embed_data, simplify, convert_io;
    Names inputs, outputs, input_shapes;
    const char *precision;
    Names skips, kept_precision;
    bool weights;
    const char *baseline, *max_growth;
    bool runs_models;
    Names feeds;
    const char *runtime, *tolerance, *seed, *timeout;
    const char *ir_version, *domain;
    Names opsets, traits, capabilities;
    bool help, version;
} Options;

typedef enum { SWITCH, ONE_VALUE, MANY_VALUES } FlagKind;

// The words that a shell offers as a flag's value.
typedef enum {
    NO_WORDS,
    TARGET_NAMES,
    RULE_NAMES,
    TRAIT_NAMES,
    FORMAT_NAMES,
    COLOR_NAMES,
    PATTERN_NAMES,
    PRECISION_NAMES
} FlagWords;

// What a flag is for. A command's help has a heading for each group that it has flags of, in this order.
typedef enum {
    GROUP_OUTPUT,
    GROUP_EDITING,
    GROUP_SIMPLIFYING,
    GROUP_PRECISION,
    GROUP_PORTING,
    GROUP_CLEANING,
    GROUP_RUNNING,
    GROUP_VIEWING,
    GROUP_FILTERING,
    GROUP_CHECKING,
    GROUP_ANNOTATING,
    GROUP_REPORTING,
    GROUP_GENERAL,
    FLAG_GROUP_COUNT
} FlagGroup;

extern const char *const flag_group_headings[FLAG_GROUP_COUNT];

typedef struct {
    const char *name;
    FlagGroup group;
    unsigned commands;
    FlagKind kind;
    size_t offset; // In Options.
    const char *argument, *help;
    char letter;
    FlagWords words;
    bool takes_path;
} Flag;

typedef SPAN(Flag) Flags;
extern const Flags flags;

// Exits after --help, --version or a mistake.
Options read_options(Arena *arena, int count, char **arguments);

// The help of a command, or of the whole program if `command` is NULL.
void print_help(Arena *arena, const Command *command);
