// The files in which users describe their operators and targets. Each reader gives the first mistake, or NULL.
// `contents` stands in for the file if it has data.
#pragma once

#include "onnx/config/json_file.h"
#include "onnx/target/target.h"

// See onnxvet-ops(5).
const char *read_operator_file(Registry *registry, const char *path, Bytes contents);
// See onnxvet-target(5). The target lives in the registry's arena.
const char *read_target_file(Registry *registry, const char *path, Bytes contents, Target **target);

// A built-in target's own file. With a registry, the names in it are verified as a user's are.
const char *read_builtin_file(Arena *arena, Registry *registry, const char *name, Bytes contents, Target **target);

// What the readers share.
// A list of element types. Zero if it is absent.
ElementSet json_elements(Json array);
// A built-in target's name.
const char *json_builtin_target(Json at);
// The operators that a target file may name. Without a registry, any name passes.
typedef struct {
    Registry *registry;
    Names known;
} OperatorNames;

OperatorNames known_operator_names(Arena *arena, Registry *registry);
const char *json_operator_name(Json at, const OperatorNames *names, bool custom);
// Adds a file's "conditions" to a target. With a release, only those whose "releases" include it.
void read_condition(Json entry, const OperatorNames *names, const Release *release, Target *target);
void read_conditions(Json list, const OperatorNames *names, const Release *release, Target *target);
// Adds what the keys "functions", "subgraphs" and "empty_tensors" forbid.
void read_forbidden_forms(Json top, Target *target);
// The signature that an entry of an operator file states.
const Signature *read_signature(Json entry, const char *domain, const char *name, int since);
// The shapes that it states for its operands, and its multiply-adds; NULL if it has none.
const ShapeRule *read_shape_rule(Json entry, const Signature *signature);
