// The commands and their flags, as data for the parser and --help.
#include "cli/run.h"

static const Command command_rows[] = {
    {"check", CHECK, "MODEL...", "Find every fault in models, or folders of models", 1, SIZE_MAX, FINDING_FORMATS,
     run_check},
    {"convert", CONVERT, "MODEL -o OUT", "Repair, cut, reshape, simplify or convert a model", 1, 1, FINDING_FORMATS,
     run_convert},
    {"compare", COMPARE, "OLD NEW", "Show how two models differ, and what breaks a caller", 2, 2, FINDING_FORMATS,
     run_compare},
    {"annotate", ANNOTATE, "MODEL -o OUT", "Write a model with each node's PyTorch equivalent", 1, 1, "text json",
     run_annotate},
    {"inspect", INSPECT, "MODEL", "Show a model's shapes, legal sizes, cost and memory", 1, 1, "text json dot html",
     run_inspect},
    {"ops", OPS, "[NAME]", "List the operators, or show one", 0, 1, "text json", run_ops},
    {"targets", TARGETS, "[MODEL]...", "List the targets, or those that load a model", 0, SIZE_MAX, "text json",
     run_targets},
    {"explain", EXPLAIN, "[RULE]", "List the rules, or explain one", 0, 1, "text json", run_explain},
    {"completions", COMPLETIONS, "SHELL", "Print the completions for bash, zsh or fish", 1, 1, "text", run_completions},
};

const Commands commands = {command_rows, COUNT(command_rows)};

#define ALL (~0U)
#define READERS (CHECK | CONVERT | COMPARE | ANNOTATE | INSPECT | TARGETS)
#define RUNNERS (CONVERT | COMPARE)
#define SETS(field) SWITCH, offsetof(Options, field), NULL
#define TAKES(field, argument) ONE_VALUE, offsetof(Options, field), argument
#define COLLECTS(field, argument) MANY_VALUES, offsetof(Options, field), argument

const char *const flag_group_headings[FLAG_GROUP_COUNT] = {
    [GROUP_OUTPUT] = "Output",
    [GROUP_EDITING] = "Repair, cut and reshape",
    [GROUP_SIMPLIFYING] = "Simplify",
    [GROUP_PRECISION] = "Precision",
    [GROUP_PORTING] = "Opset and runtime",
    [GROUP_CLEANING] = "Clean up",
    [GROUP_RUNNING] = "Verify in ONNX Runtime",
    [GROUP_VIEWING] = "What to show",
    [GROUP_FILTERING] = "Filters",
    [GROUP_CHECKING] = "Checks",
    [GROUP_ANNOTATING] = "Annotate",
    [GROUP_REPORTING] = "Report",
    [GROUP_GENERAL] = "General",
};

// A flag has a row for each meaning. No command may have two rows of one name, or a group of only one flag.
static const Flag flag_rows[] = {
    {"output", GROUP_OUTPUT, CONVERT | ANNOTATE, TAKES(output, "OUT"), "write the model to OUT; - is standard output",
     'o', .takes_path = true},
    {"external-data", GROUP_OUTPUT, CONVERT, SETS(external_data), "move the weights to OUT.data"},
    {"embed-data", GROUP_OUTPUT, CONVERT, SETS(embed_data), "write one file, with the external weights inside"},
    {"python", GROUP_OUTPUT, ANNOTATE, TAKES(python, "FILE.py"),
     "write a torch.nn.Module, with its weights in FILE.safetensors", .takes_path = true},
    {"shapes", GROUP_OUTPUT, ANNOTATE, SETS(shapes), "also store every inferred shape in OUT"},

    {"fix", GROUP_EDITING, CONVERT, SETS(fix), "repair the findings that are marked fixable"},
    {"inputs", GROUP_EDITING, CONVERT, COLLECTS(inputs, "A,B"), "cut the model so that it starts at these values"},
    {"outputs", GROUP_EDITING, CONVERT, COLLECTS(outputs, "C,D"), "cut the model so that it ends at these values"},
    {"shape", GROUP_EDITING, CONVERT, COLLECTS(input_shapes, "INPUT=1,3,h,w"),
     "give an input this shape; a name makes an axis dynamic"},
    {"dim", GROUP_EDITING, CONVERT, COLLECTS(dims, "NAME=N"), "fix a symbolic dimension at this size"},

    {"simplify", GROUP_SIMPLIFYING, CONVERT, SETS(simplify),
     "fold constants and sizes, fuse nodes, and remove needless work"},
    {"skip", GROUP_SIMPLIFYING, CONVERT, COLLECTS(skips, "PATTERN"), "turn off one rewrite of --simplify",
     .words = PATTERN_NAMES},

    {"precision", GROUP_PRECISION, CONVERT, TAKES(precision, "TYPE"), "compute and store floats as float16 or float32",
     .words = PRECISION_NAMES},
    {"convert-io", GROUP_PRECISION, CONVERT, SETS(convert_io), "also change the types of the inputs and outputs"},
    {"keep-precision", GROUP_PRECISION, CONVERT, COLLECTS(kept_precision, "NAME"),
     "leave the type of this node, value or operator unchanged"},

    {"opset", GROUP_PORTING, CONVERT, COLLECTS(opsets, "[DOMAIN=]N"), "convert to this opset"},
    {"target", GROUP_PORTING, CONVERT, COLLECTS(targets, "NAME|FILE"),
     "rewrite the model for this runtime or target file, such as opencv-4.13", .words = TARGET_NAMES,
     .takes_path = true},
    {"ir-version", GROUP_PORTING, CONVERT, TAKES(ir_version, "N"), "convert to this IR version"},
    {"standard", GROUP_PORTING, CONVERT, SETS(standard), "rewrite ONNX Runtime's own operators in ai.onnx"},

    {"inline-functions", GROUP_CLEANING, CONVERT, SETS(inline_functions),
     "replace calls of local functions with their nodes"},
    {"refresh-shapes", GROUP_CLEANING, CONVERT, SETS(refresh_shapes), "replace declared shapes with inferred ones"},
    {"strip-metadata", GROUP_CLEANING, CONVERT, SETS(strip_metadata),
     "remove doc strings and metadata, except the model's own"},
    {"drop-unused-imports", GROUP_CLEANING, CONVERT, SETS(drop_unused_imports),
     "remove the opset imports that no node needs"},

    {"verify", GROUP_RUNNING, CONVERT, SETS(runs_models),
     "run the original and the result, and write nothing if their outputs differ"},
    {"run", GROUP_RUNNING, COMPARE, SETS(runs_models), "run both models, and fail if their outputs differ"},
    {"input", GROUP_RUNNING, RUNNERS, COLLECTS(feeds, "NAME=FILE"),
     "read this input from a .npy or .pb file, instead of using random numbers"},
    {"tolerance", GROUP_RUNNING, RUNNERS, TAKES(tolerance, "SHARE"),
     "let an output differ by this fraction of its largest element"},
    {"seed", GROUP_RUNNING, RUNNERS, TAKES(seed, "N"), "seed the random inputs with N"},
    {"timeout", GROUP_RUNNING, RUNNERS, TAKES(timeout, "SECONDS"), "fail if a model takes longer to load or run"},
    {"runtime", GROUP_RUNNING, RUNNERS, TAKES(runtime, "FILE"), "use this libonnxruntime.so", .takes_path = true},

    {"values", GROUP_VIEWING, INSPECT, SETS(values),
     "list every node, with its inputs, weights, outputs and PyTorch call"},
    {"node", GROUP_VIEWING, INSPECT, TAKES(node, "NAME"),
     "show only the node or value of this name, with its neighbours"},
    {"context", GROUP_VIEWING, INSPECT, TAKES(context, "N"), "with --node, show the nodes up to N steps away"},

    {"domain", GROUP_FILTERING, OPS, TAKES(domain, "DOMAIN"), "only operators of this domain"},
    {"opset", GROUP_FILTERING, OPS, COLLECTS(opsets, "[DOMAIN=]N"), "only the versions that apply at this opset"},
    {"trait", GROUP_FILTERING, OPS, COLLECTS(traits, "NAME"), "only operators with this trait", .words = TRAIT_NAMES},
    {"capability", GROUP_FILTERING, OPS, COLLECTS(capabilities, "NAME[=VALUE]"),
     "only operators with this capability or column"},

    {"target", GROUP_CHECKING, CHECK | COMPARE | INSPECT | TARGETS, COLLECTS(targets, "NAME|FILE"),
     "also check against this runtime or target file, such as onnxruntime-1.20", .words = TARGET_NAMES,
     .takes_path = true},
    {"weights", GROUP_CHECKING, CHECK, SETS(weights),
     "also read the weights, to find NaN, infinities and zero divisors"},
    {"max-growth", GROUP_CHECKING, COMPARE, TAKES(max_growth, "PERCENT"),
     "fail if the file, the parameters or the multiply-adds grow by more than this"},
    {"dim", GROUP_CHECKING, READERS & ~CONVERT, COLLECTS(dims, "NAME=N"), "give a symbolic dimension a size"},
    {"select", GROUP_CHECKING, READERS, COLLECTS(select, "RULES"),
     "report only these rules or prefixes, as in shape,graph/cycle", .words = RULE_NAMES},
    {"ignore", GROUP_CHECKING, READERS, COLLECTS(ignore, "RULES"), "do not report these rules or prefixes",
     .words = RULE_NAMES},
    {"strict", GROUP_CHECKING, READERS, SETS(strict), "fail on warnings too"},
    {"baseline", GROUP_CHECKING, CHECK, TAKES(baseline, "FILE"),
     "fail only on findings that are not in this earlier JSON report", .takes_path = true},

    {"annotate", GROUP_ANNOTATING, CHECK, TAKES(output, "OUT"),
     "also write the model to OUT, with each node's PyTorch equivalent", .takes_path = true},
    {"shapes", GROUP_ANNOTATING, CHECK, SETS(shapes), "also store every inferred shape in OUT"},

    {"format", GROUP_REPORTING, ALL, TAKES(format, "FORMAT"), "choose the format of the report", .words = FORMAT_NAMES},
    {"report", GROUP_REPORTING, ALL & ~COMPLETIONS, TAKES(report, "FILE"), "also write the JSON report to FILE",
     .takes_path = true},
    {"quiet", GROUP_REPORTING, READERS, SETS(quiet), "print only the findings that fail a model", 'q'},
    {"all", GROUP_REPORTING, READERS, SETS(all), "print every finding and change, however many"},
    {"color", GROUP_REPORTING, ALL, TAKES(color, "WHEN"), "colour the text: auto, always or never",
     .words = COLOR_NAMES},

    {"ops", GROUP_GENERAL, READERS | OPS, COLLECTS(ops, "FILE"), "load your own operators", .takes_path = true},
    {"config", GROUP_GENERAL, READERS | OPS, TAKES(config, "FILE"), "read FILE instead of the nearest " CONFIG_NAME,
     .takes_path = true},
    {"no-config", GROUP_GENERAL, READERS | OPS, SETS(no_config), "read no " CONFIG_NAME},
    {"help", GROUP_GENERAL, ALL, SETS(help), "show this help", 'h'},
    {"version", GROUP_GENERAL, ALL, SETS(version), "show the version"},
};

const Flags flags = {flag_rows, COUNT(flag_rows)};
