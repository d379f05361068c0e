// What one version of an operator takes and gives. The built-in ones are derived data, in schemas/signatures.
#pragma once

#include "onnx/ir/attribute.h"

// The ways in which signatures wrap an element type.
typedef enum {
    FORM_TENSOR,
    FORM_SPARSE,
    FORM_SEQUENCE,
    FORM_OPTIONAL,
    FORM_OPTIONAL_SEQUENCE,
    FORM_INT_MAP,
    FORM_STRING_MAP,
    FORM_INT_MAP_SEQUENCE,
    FORM_STRING_MAP_SEQUENCE,
    FORM_COUNT
} Form;

typedef struct {
    ElementSet forms[FORM_COUNT];
} TypeSet;

// The operands of a mixed formal are variadic, and need not share one type.
typedef enum { OPTION_SINGLE, OPTION_OPTIONAL, OPTION_VARIADIC, OPTION_MIXED } Option;

enum { FIXED_TYPE = -1, MAX_TYPE_VARIABLES = 16 };

typedef struct {
    const char *name;
    Option option;
    int variable; // An index into `variables`, or FIXED_TYPE.
    const TypeSet *types;
} Formal;

typedef SPAN(Formal) Formals;

typedef struct {
    Attribute usual; // Name and type, with the default value if there is one.
    bool required, has_default;
} FormalAttribute;

typedef struct {
    const char *name;
    const TypeSet *types;
} TypeVariable;

typedef struct {
    const char *domain, *name;
    int since;
    size_t min_inputs, min_outputs;
    Formals inputs, outputs;
    SPAN(FormalAttribute) attributes;
    SPAN(TypeVariable) variables;
    bool deprecated;
    bool alias; // ONNX Runtime takes it in the default domain, where the specification lacks it.
} Signature;

// Sorted by domain, name and version.
extern const Signature builtin_signatures[];
extern const size_t builtin_signature_count;

// SIZE_MAX if the last formal is variadic.
static inline size_t most_operands(Formals formals) {
    return formals.count && formals.items[formals.count - 1].option >= OPTION_VARIADIC ? SIZE_MAX : formals.count;
}

// The formal that an operand's position falls to, or NULL if there is none.
static inline const Formal *formal_at(Formals formals, size_t position) {
    if (position >= most_operands(formals))
        return NULL;
    return &formals.items[position < formals.count ? position : formals.count - 1];
}

// -1 if there is none of that name.
int formal_position(Formals formals, const char *name);
const FormalAttribute *formal_attribute(const Signature *signature, const char *name);

// False only if the type is proven to be none of the set.
bool type_set_admits(const TypeSet *set, const Type *type);
// What all members have in common: a whole type if there is just one.
Type type_set_common(Arena *arena, const TypeSet *set);
// The members as ONNX writes them, "tensor(float)", or briefly, "float".
Names type_set_names(Arena *arena, const TypeSet *set, bool brief);
// Adds a member by either name. False if there is no such type.
bool type_set_add(Arena *arena, TypeSet *set, const char *name);
