// What PyTorch calls are written with. A call is one Python expression over x0, x1, ... that computes a node exactly.
// It never binds those names: a module puts values in their place, which may be attributes, or one value twice.
//
// A row's `write_call` gives it, or else NULL to leave it to the row's `call`. That is a template: `$alpha` is the
// attribute's value, and `{, alpha=$alpha|1.0}` is left out if the value reads 1.0, PyTorch's default.
#pragma once

#include "onnx/check/site.h"

#define NN "torch.nn.functional."

// What a call that is written for a module has in place of its floating-point type, and of the sizes that it lists.
#define MODULE_DTYPE "module_dtype"
#define SIZE_PREFIX "size_"

// What a call may rely on if it is written for a module, and not for an annotation.
typedef struct {
    Element float_type; // That of its weights, which `half()` changes.
    Table symbols;      // By name, the first value of the main graph that has the symbol in its shape.
    bool is_from_pytorch;
} ModuleContext;

// A function that a module defines once, for the calls of an operator that one expression would make hard to read.
typedef struct Definition {
    const char *name;
    const char *source;             // From its `def` on. It may use torch, F, Tensor and Python's built-in functions.
    const struct Definition *needs; // Another that it calls, or NULL.
} Definition;

struct Call {
    Arena *arena; // For text.
    Site *site;
    const ModuleContext *module; // NULL for an annotation.
    LIST(const Definition *) definitions;
    LIST(Dim) sizes; // What size_0, size_1, ... stand for.
    // These start as the row has them, and a writer may fit them to the node. The first is NULL for none.
    const char *equivalent, *note;
    const char *expression; // The result; NULL if no call is exact.
    bool refused;
};

// What PyTorch has for any node of a finished analysis.
Call call_for(Arena *arena, Site *s);
// The same within a module, where sizes are Python's integers.
Call module_call_for(Arena *arena, Site *s, const ModuleContext *module);
// Whether a module can compute the size from the shapes of tensors that come before the node; for NULL, from those of
// its inputs.
bool is_computable_size(const ModuleContext *module, Dim size, const Node *node);

// Says that no call is exact, in a sentence on how PyTorch differs. Whatever the writer gives after this is ignored,
// so it needs no error paths. Always gives NULL.
PRINTF_LIKE(2) const char *no_call(Call *c, const char *format, ...);
// Formats Python text.
PRINTF_LIKE(2) const char *py(Call *c, const char *format, ...);
// For a module: has it define the function, and gives the function's name.
const char *py_defined(Call *c, const Definition *definition);
// Fills in a template, as for a row's `call`.
const char *py_template(Call *c, const char *template);

// Literals. Text from the model must go through py_string.
const char *py_int(Call *c, int64_t value);
const char *py_float(Call *c, float value); // As short as reads back the same in 32 bits.
const char *py_double(Call *c, double value);
const char *py_bool(bool value);
const char *py_string(Call *c, Bytes string);
const char *py_tuple(Call *c, Ints values);    // "(1, 2)", "(1,)"
const char *py_repeated(Call *c, Ints values); // "2" if all are 2, and else the tuple.
// The elements of a small tensor. There is no call if some cannot be read.
Names py_elements(Call *c, Document *document, const Tensor *tensor);
const char *py_real(Call *c, Element element, double value);
// A size as a number, or in a module as whatever computes it. NULL if it can be neither.
const char *py_dim(Call *c, Dim size);
// One for each; none if some size has none, or there are too many to read well.
Names py_dims(Call *c, Dims sizes);
// "(a, b)", "(a,)"
const char *py_tuple_of(Call *c, Names items);
// "torch.float32". There is no call if the type is unknown, or PyTorch lacks it.
const char *py_dtype(Call *c, Element element);
// ", name=value", or "" if the value is NULL or reads as `usual`, which may be NULL.
const char *py_keyword(Call *c, const char *name, const char *value, const char *usual);

// "x2", or "None" if the node leaves it out.
const char *py_input(Call *c, size_t index);
// "x0, x1, x2": those from `first` on, without the ones left out at the end.
const char *py_inputs(Call *c, size_t first);
// An input of one element as a Python number: its value if that is known, and else "x1.item()". NULL if it is absent.
const char *py_scalar(Call *c, size_t index);
// A float that fills or bounds a tensor. The ends of the range are those of the type that the module has by then.
const char *py_extreme_or(Call *c, Element element, double value, const char *literal);
// In a module, a known scalar of an operator that broadcasts, as a Python number; else NULL.
const char *py_number(Call *c, size_t index);
// An integer input as a sequence: a tuple if it is known, and else "x1.tolist()". NULL if it is absent.
const char *py_list(Call *c, size_t index);
// The same for what is an attribute in some versions and an input in others.
const char *py_setting(Call *c, const char *name);
// An input's rank, or the size of one of its axes: a number if it is known, and else an expression.
const char *py_rank(Call *c, size_t index);
const char *py_size(Call *c, size_t index, int64_t axis);
// The results for the outputs that the node names, from one expression for each output that it could have.
const char *py_outputs(Call *c, const char *const *expressions, size_t count);
#define PY_OUTPUTS(c, ...)                                                                                             \
    py_outputs(c, (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

// PyTorch's name for a type, without "torch."; NULL if it has none.
const char *torch_dtype(Element element);
