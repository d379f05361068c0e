// What a row's `write_block` writes Python statements with. Names are placeholders until the method is finished.
#pragma once

#include "onnx/annotate/call.h"

// One line, which is indented after a line that ends in a colon, until end_block.
PRINTF_LIKE(2) void statement(Module *m, const char *format, ...);
void end_block(Module *m);
// The expression for a value that is read: "None" for NULL.
const char *read_name(Module *m, const Value *value);
// The same as a Python integer, for a size or a constant of one element. NULL for any other value.
const char *read_integer(Module *m, const Value *value);
// The variable that a value is assigned to: "_" for NULL, and for a node's result that nothing reads.
const char *target_name(Module *m, const Value *value);
// A variable that stands for no value.
const char *new_variable(Module *m, const char *hint);
// "dtype=..., device=...", for a new tensor. The first is left out if the type is unknown.
const char *tensor_options(Module *m, Element element);
// Whether anything needs a node's result, which may be NULL.
bool is_read(const Module *m, const Value *result);
// Sets a result of the node, once and for all.
void define_result(Module *m, const Value *result, const char *expression);
// `a, b = c, d`; nothing if there are none.
void assign(Module *m, Names targets, Names sources);
void write_nodes(Module *m, const Graph *graph);
// Has write_nodes pass over a node whose result the block turns out not to need.
void leave_out(Module *m, const Node *node);
// Says that the node cannot be written, in a sentence.
void cannot_write(Module *m, const Node *node, const char *why);
