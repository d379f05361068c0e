// The commands and their flags, as data for the parser and --help.
#include "cli/run.h"

static const Command command_rows[] = {
    {"check", CHECK, "MODEL...", "Find every fault in models, or folders of them", 1, SIZE_MAX, FINDING_FORMATS,
     run_check},
    {"convert", CONVERT, "MODEL -o OUT", "Repair, cut, reshape, simplify or convert a model", 1, 1, FINDING_FORMATS,
     run_convert},
    {"compare", COMPARE, "OLD NEW", "Show what changed, and whether two models compute the same", 2, 2, FINDING_FORMATS,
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

static const Flag flag_rows[] = {
    {"output", CONVERT | ANNOTATE, TAKES(output, "OUT"), "write the model to OUT; - is standard output", 'o',
     .takes_path = true},
    {"fix", CONVERT, SETS(fix), "repair every finding that has one safe repair"},
    {"inputs", CONVERT, COLLECTS(inputs, "A,B"), "cut the model so that it starts at these values"},
    {"outputs", CONVERT, COLLECTS(outputs, "C,D"), "cut the model so that it ends at these values"},
    {"shape", CONVERT, COLLECTS(input_shapes, "INPUT=1,3,h,w"),
     "give an input this shape; a name makes an axis dynamic"},
    {"opset", CONVERT, COLLECTS(opsets, "[DOMAIN=]N"), "go to this opset"},
    {"target", CONVERT, COLLECTS(targets, "NAME|FILE"), "rewrite the model so that this runtime or target file runs it",
     .words = TARGET_NAMES, .takes_path = true},
    {"target", CHECK | COMPARE | INSPECT | TARGETS, COLLECTS(targets, "NAME|FILE"),
     "also check against this runtime or target file, such as onnxruntime-1.20", .words = TARGET_NAMES,
     .takes_path = true},
    {"ir-version", CONVERT, TAKES(ir_version, "N"), "go to this IR version"},
    {"simplify", CONVERT, SETS(simplify), "fold constants and sizes, fuse nodes, and remove needless work"},
    {"skip", CONVERT, COLLECTS(skips, "PATTERN"), "turn one rewrite of --simplify off", .words = PATTERN_NAMES},
    {"precision", CONVERT, TAKES(precision, "TYPE"), "compute and store floats as float16 or float32",
     .words = PRECISION_NAMES},
    {"convert-io", CONVERT, SETS(convert_io), "with --precision, change the inputs' and outputs' types too"},
    {"keep-precision", CONVERT, COLLECTS(kept_precision, "NAME"), "with --precision, spare this node or operator"},
    {"standard", CONVERT, SETS(standard), "write ONNX Runtime's own operators in those of ai.onnx"},
    {"inline-functions", CONVERT, SETS(inline_functions), "put local functions' nodes in place of their calls"},
    {"refresh-shapes", CONVERT, SETS(refresh_shapes), "replace declared shapes by inferred ones"},
    {"strip-metadata", CONVERT, SETS(strip_metadata), "remove doc strings and metadata, except the model's own"},
    {"drop-unused-imports", CONVERT, SETS(drop_unused_imports), "remove the opset imports that no node needs"},
    {"external-data", CONVERT, SETS(external_data), "move the weights to OUT.data"},
    {"embed-data", CONVERT, SETS(embed_data), "write one file, with the external weights inside"},
    {"max-growth", COMPARE, TAKES(max_growth, "PERCENT"),
     "fail if the file, the parameters or the multiply-adds grow more"},
    {"verify", CONVERT, SETS(runs_models), "run the input and the result in ONNX Runtime, and refuse if they differ"},
    {"run", COMPARE, SETS(runs_models), "also run both models in ONNX Runtime, and compare their outputs"},
    {"input", RUNNERS, COLLECTS(feeds, "NAME=FILE"), "run on this .npy or .pb file, not on random numbers"},
    {"tolerance", RUNNERS, TAKES(tolerance, "SHARE"), "let outputs differ by this share of their largest element"},
    {"seed", RUNNERS, TAKES(seed, "N"), "run on other random numbers"},
    {"timeout", RUNNERS, TAKES(timeout, "SECONDS"), "give up on a model that takes longer to load or run"},
    {"runtime", RUNNERS, TAKES(runtime, "FILE"), "run in this libonnxruntime", .takes_path = true},
    {"weights", CHECK, SETS(weights), "also read the weights, to find NaN, infinities and zero divisors"},
    {"baseline", CHECK, TAKES(baseline, "FILE"), "fail only on findings that this earlier JSON report lacks",
     .takes_path = true},
    {"annotate", CHECK, TAKES(output, "OUT"), "also write the annotated model to OUT", .takes_path = true},
    {"python", ANNOTATE, TAKES(python, "FILE.py"), "write a torch.nn.Module, with its weights in FILE.safetensors",
     .takes_path = true},
    {"shapes", CHECK | ANNOTATE, SETS(shapes), "when annotating, also store every inferred shape"},
    {"values", INSPECT, SETS(values), "list every node, with its inputs, weights, outputs and PyTorch call"},
    {"node", INSPECT, TAKES(node, "NAME"), "show one node, by its name or a value's, with its neighbours"},
    {"context", INSPECT, TAKES(context, "N"), "with --node, show the nodes up to N steps away"},
    {"dim", READERS, COLLECTS(dims, "NAME=N"), "give a symbolic dimension a size"},
    {"ops", READERS | OPS, COLLECTS(ops, "FILE"), "load your own operators", .takes_path = true},
    {"select", READERS, COLLECTS(select, "RULES"), "report only these rules or prefixes, as in shape,graph/cycle",
     .words = RULE_NAMES},
    {"ignore", READERS, COLLECTS(ignore, "RULES"), "do not report these rules or prefixes", .words = RULE_NAMES},
    {"strict", READERS, SETS(strict), "fail on warnings too"},
    {"quiet", READERS, SETS(quiet), "print only the findings that fail a model", 'q'},
    {"all", READERS, SETS(all), "print each finding and change in text, even where there are many"},
    {"config", READERS | OPS, TAKES(config, "FILE"), "read FILE, not the nearest " CONFIG_NAME, .takes_path = true},
    {"no-config", READERS | OPS, SETS(no_config), "read no " CONFIG_NAME},
    {"domain", OPS, TAKES(domain, "DOMAIN"), "only operators of this domain"},
    {"opset", OPS, COLLECTS(opsets, "[DOMAIN=]N"), "only the versions that hold at this opset"},
    {"trait", OPS, COLLECTS(traits, "NAME"), "only operators with this trait", .words = TRAIT_NAMES},
    {"capability", OPS, COLLECTS(capabilities, "NAME[=VALUE]"), "only operators with this capability or column"},
    {"format", ALL, TAKES(format, "FORMAT"), "choose the format of the report", .words = FORMAT_NAMES},
    {"report", ALL & ~COMPLETIONS, TAKES(report, "FILE"), "also write the JSON report to FILE", .takes_path = true},
    {"color", ALL, TAKES(color, "WHEN"), "colour the text: auto, always or never", .words = COLOR_NAMES},
    {"help", ALL, SETS(help), "show this help", 'h'},
    {"version", ALL, SETS(version), "show the version"},
};

const Flags flags = {flag_rows, COUNT(flag_rows)};
