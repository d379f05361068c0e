// The files in which users describe their operators and targets. Each reader gives the first mistake, or NULL.
// `contents` stands in for the file if it has data.
#pragma once

#include "onnx/config/json_file.h"
#include "onnx/target/target.h"

// See onnxvet-ops(5).
const char *read_operator_file(Registry *registry, const char *path, Bytes contents);
// See onnxvet-target(5). The target lives in the registry's arena.
const char *read_target_file(Registry *registry, const char *path, Bytes contents, Target **target);

// What the two readers share.
// A list of element types. Zero if it is absent.
ElementSet json_elements(Json array);
// A built-in target's name.
const char *json_builtin_target(Json at);
// The signature that an entry of an operator file states.
const Signature *read_signature(Json entry, const char *domain, const char *name, int since);
// The shapes that it states for its operands, and its multiply-adds; NULL if it has none.
const ShapeRule *read_shape_rule(Json entry, const Signature *signature);
