// The commands and their flags, as data for the parser and --help.
#include "cli/run.h"

static const Command command_rows[] = {
    {"check", CHECK, "MODEL...", "Find every fault in models", 1, SIZE_MAX, "text json", run_check},
    {"annotate", ANNOTATE, "MODEL -o OUT", "Write a model with each node's PyTorch equivalent", 1, 1, "text json",
     run_annotate},
    {"inspect", INSPECT, "MODEL", "Show what is known of a model", 1, 1, "text json", run_inspect},
    {"ops", OPS, "[NAME]", "List the operators, or show one", 0, 1, "text json", run_ops},
    {"explain", EXPLAIN, "[RULE]", "List the rules, or explain one", 0, 1, "text json", run_explain},
};

const Commands commands = {command_rows, COUNT(command_rows)};

#define ALL (~0U)
#define READERS (CHECK | CONVERT | ANNOTATE | INSPECT)
#define SETS(field) SWITCH, offsetof(Options, field), NULL
#define TAKES(field, argument) ONE_VALUE, offsetof(Options, field), argument
#define COLLECTS(field, argument) MANY_VALUES, offsetof(Options, field), argument

static const Flag flag_rows[] = {
    {"output", CONVERT | ANNOTATE, TAKES(output, "OUT"), "write the model to OUT; - is standard output", 'o'},
    {"annotate", CHECK, TAKES(output, "OUT"), "also write the annotated model to OUT"},
    {"shapes", CHECK | ANNOTATE, SETS(shapes), "when annotating, also store every inferred shape"},
    {"values", INSPECT, SETS(values), "list every node, with the types of its outputs"},
    {"dim", READERS, COLLECTS(dims, "NAME=N"), "give a symbolic dimension a size"},
    {"domain", OPS, TAKES(domain, "DOMAIN"), "only operators of this domain"},
    {"opset", OPS, COLLECTS(opsets, "[DOMAIN=]N"), "only the versions that hold at this opset"},
    {"trait", OPS, COLLECTS(traits, "NAME"), "only operators with this trait"},
    {"capability", OPS, COLLECTS(capabilities, "NAME[=VALUE]"), "only operators with this capability"},
    {"format", ALL, TAKES(format, "FORMAT"), "print the report as"},
    {"report", ALL, TAKES(report, "FILE"), "also write the JSON report to FILE"},
    {"color", ALL, TAKES(color, "WHEN"), "colour the text: auto, always or never"},
    {"help", ALL, SETS(help), "show this help", 'h'},
    {"version", ALL, SETS(version), "show the version"},
};

const Flags flags = {flag_rows, COUNT(flag_rows)};
