// A method while it is written: its lines refer to variables that have no names yet.
#pragma once

#include "onnx/annotate/identifiers.h"
#include "onnx/module/plan.h"

// In a line, a variable is this character, its number and a semicolon. No string literal holds a control character.
#define VARIABLE_MARK '\001'

#define ADAPTER "adapt_checkpoint"
// What the file itself uses, and what linters take for a digit.
#define RESERVED_NAMES                                                                                                 \
    PYTHON_KEYWORDS                                                                                                    \
    "_ self torch torchvision nn F Tensor Model Path load_file WEIGHTS CONSTANTS TIED safe_open l I O "                \
    "abs all any bool complex dict divmod enumerate filter float int isinstance iter len list map "                    \
    "max min next object pow range reversed round set slice sorted str sum super tuple zip Ellipsis " ADAPTER

typedef struct Variable {
    size_t id;
    const char *hint; // Or NULL.
    const char *annotation;
    bool is_fixed;           // It keeps its line.
    bool is_public;          // Users see it, and its hint is its name.
    bool is_reassigned;      // Statements other than plain assignments set it.
    struct Variable **sizes; // By axis, those that are read from its shape; or NULL.
    int rank;
} Variable;

typedef LIST(Variable *) Variables;

typedef struct {
    Variables targets; // Of a plain assignment; one may be NULL.
    const char *text;  // What is assigned, or else the whole statement. NULL once it has been written in its reader.
    int depth;
} Line;

typedef enum { OF_VALUE, OF_SIZE, OF_DTYPE, OF_DEVICE } ParameterKind;

// What the caller must pass.
typedef struct {
    ParameterKind kind;
    Variable *variable;
    const Value *value;
    Dim size;
} Parameter;

struct Method {
    Arena *arena;
    Scope *scope;
    const char *name;
    LIST(Parameter) parameters;
    ValueList results;
    const char *returns; // Its annotation.
    Variables variables;
    LIST(Line) lines;
    Table by_value; // Of Variable.
    Table holders;  // See sizes.c.
    Variable *dtype, *device;
    LIST(Line) prelude; // The lines that set those two.
    int depth;
    const char *signature; // Equal for methods that differ only in their names.
};

// A call that is written as a function of its own.
typedef struct {
    const char *name;
    Names lines;
} Helper;

struct Module {
    Plan plan;
    Arena *arena;
    Findings *findings;
    const Analysis *original;
    Table originals; // Its nodes, by their messages.
    Identifiers globals;
    Table input_names; // They are among the globals, so that no function or class hides one.
    Method *method;    // The one that is being written.
    Table helpers;     // By their parameters and expression.
    LIST(Class *) classes;
};

// method.c
Variable *add_variable(Method *method, const char *hint, const char *annotation);
const char *reference_to(const Method *method, const Variable *variable);
// The next variable that a text refers to, or NULL. `at` is left at the reference, and `end` after it.
Variable *next_reference(const Method *method, const char **at, const char **end);
Variable *add_parameter_to(Method *method, Parameter parameter, const char *hint, const char *annotation);
void add_line(Method *method, Variables targets, const char *text);
const char *annotation_for(Arena *arena, const Type *type);
const char *signature_of(const Method *method);
// Puts the lines that read sizes in their places, and gives the method its signature.
void close_method(Method *method);

// sizes.c
// Notes the sizes that can be read from a variable from here on.
void offer_sizes(Method *method, Variable *variable, Shape shape);
// A name for it. Half of a height is still a height.
const char *size_hint(Arena *arena, Dim size);
const char *size_expression(Method *method, Dim size);

// operands.c
Variable *variable_for(Module *m, const Value *value);
// Has a copy be read from the variable of its source, if that has one.
bool share_variable(Module *m, const Value *copy, const Value *source);
// Makes the value a parameter of the current method.
Variable *take_value(Module *m, const Value *value, const char *hint);
const char *result_annotation(const Module *m, Values results);
const char *dtype_expression(Module *m);
const char *device_expression(Module *m);
// A call's text for the current method, with its operands, sizes, type and device put in.
const char *bound_call(Module *m, const Call *call, const char *expression);

// helpers.c
// Takes in the functions that the calls bring along. It comes before any other name is given.
void define_functions(Module *m);
// The call of a function that computes the step, if its expression is too much for a line; else the expression.
const char *call_or_helper(Module *m, const Step *step);

// statements.c
void write_step(Module *m, const Step *step);
void assign_results(Module *m, Values results, const char *expression);

// forward.c
// Writes the methods of the model and of all modules below it.
void write_methods(Module *m, Run *run);

// inlining.c
// `inner` as it can stand between those two texts, in parentheses if need be.
const char *fitted(Arena *arena, Bytes before, const char *inner, const char *after);
// Writes values that are read once where they are read.
void inline_values(Method *method);

// naming.c
// The method's lines of Python, from its `def` on.
Names method_lines(Module *m, Method *method);

// classes.c
struct Class {
    const char *name;
    LIST(Scope *) instances;
    Names parameters;
    Names lines; // Of its constructor's body.
};

// Finds the modules that are one class. They come in an order that Python can define them in, the model's own last.
void find_classes(Module *m);

// loading.c
// What lets the module load checkpoints that have other keys; "" if it needs nothing.
const char *checkpoint_adapter(Module *m);
// The keys that weights from release 0.1.0 may have, with spaces between them; or NULL.
const char *all_first_keys(Module *m);
// As release 0.1.0 had it, with ".T" if the other way round; or NULL.
const char *first_key_of(Module *m, const Weight *weight);
typedef LIST(const Weight *) WeightList;
WeightList all_weights(Arena *arena, const Scope *scope);

// source.c
const char *module_source(Module *m, const char *weights_file);
