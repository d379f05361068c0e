// Types and tensors in the text syntax.
#pragma once

#include "onnx/proto/message.h"
#include "onnx/syntax/lexer.h"

// Counts `levels` of messages towards the limit on nesting; the caller takes them off again.
void enter_nested(Lexer *lexer, int levels);
bool at_type(const Lexer *lexer);
TypeProto *parse_type(Lexer *lexer);
// The `{1, 2}` or `["location": "w.bin"]` of a tensor whose type has been read.
TensorProto *parse_tensor_data(Lexer *lexer, const TypeProto *type, char *name);
// `["key": "value", ...]`
EntryProto **parse_entries(Lexer *lexer, size_t *count);
