// All operators, by domain and name. An operator is put together from constant data when it is first asked for.
#pragma once

#include "onnx/registry/operator.h"

#define ML_DOMAIN "ai.onnx.ml"
#define MICROSOFT_DOMAIN "com.microsoft"

enum { OLDEST_IR_VERSION = 3, NEWEST_IR_VERSION = 13 };
// No runtime loads an older opset of ai.onnx.
enum { LOWEST_TARGET_OPSET = 7 };

typedef SPAN(Family *) Families;
typedef LIST(Operator *) Operators;

typedef struct {
    const char *name;
    int newest_opset;
    bool open;         // Its operators come and change without a new opset, so what we lack proves nothing.
    Ints first_opsets; // The first opset that needs each IR version, from OLDEST_IR_VERSION on.
} Domain;

// The operators of ai.onnx that the engine itself writes.
typedef struct {
    const char *copy, *cast, *cast_attribute, *constant, *constant_attribute, *maximum;
} Primitives;

// Ready for use once it has its families and primitives.
typedef struct {
    Families families;
    const Primitives *primitives;
    Arena arena;
    Table rows;      // Those of the families, by operator name.
    Table domains;   // Of tables of operators.
    Operators added; // By users' files.
    Table origins;   // Where those set each column.
} Registry;

// NULL if there is no such operator.
Operator *registry_find(Registry *registry, const char *domain, const char *name);
// The version that a node of that domain and name means, ONNX Runtime's aliases included; or NULL.
const OpVersion *registry_resolve(Registry *registry, const char *domain, const char *name, int64_t opset);
// Adds a version with an empty row, in place of any of that opset. No model may have been checked yet.
OpVersion *registry_define(Registry *registry, const Signature *signature);
// The built-in ones by domain and name, then those added.
Operators registry_all(Registry *registry, Arena *arena);
Names registry_domains(Registry *registry, Arena *arena);
// The name that a misspelling meant, within a domain or, for NULL, any. NULL if none is near.
const char *registry_nearest(Registry *registry, const char *domain, const char *name);
void registry_free(Registry *registry);

// NULL if it is not built in.
const Domain *builtin_domain(const char *name);
// The lowest IR version that ONNX's releases pair with an opset.
int ir_version_for_opset(Opset opset);
