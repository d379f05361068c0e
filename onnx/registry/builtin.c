// Turns the derived signatures into constant data, so that start-up parses nothing.
#include "onnx/registry/signature.h"

#define E(name) ELEMENT_BIT(ELEMENT_##name)
#define TYPE_SET(number, ...) [number] = {{__VA_ARGS__}},
static const TypeSet type_sets[] = {
#include "schemas/signatures/type_sets.def"
};

// NOLINTBEGIN(bugprone-macro-parentheses): `Item` is a type.
#define ITEMS(Item, ...)                                                                                               \
    { (const Item[]){__VA_ARGS__}, sizeof((const Item[]){__VA_ARGS__}) / sizeof(Item) }
// NOLINTEND(bugprone-macro-parentheses)
#define INPUTS(...) .inputs = ITEMS(Formal, __VA_ARGS__)
#define OUTPUTS(...) .outputs = ITEMS(Formal, __VA_ARGS__)
#define ATTRIBUTES(...) .attributes = ITEMS(FormalAttribute, __VA_ARGS__)
#define VARIABLES(...) .variables = ITEMS(TypeVariable, __VA_ARGS__)

#define SINGLE(name, variable, set)                                                                                    \
    { name, OPTION_SINGLE, variable, &type_sets[set] }
#define OPTIONAL(name, variable, set)                                                                                  \
    { name, OPTION_OPTIONAL, variable, &type_sets[set] }
#define VARIADIC(name, variable, set)                                                                                  \
    { name, OPTION_VARIADIC, variable, &type_sets[set] }
#define MIXED(name, variable, set)                                                                                     \
    { name, OPTION_MIXED, variable, &type_sets[set] }
#define VARIABLE(name, set)                                                                                            \
    { name, &type_sets[set] }

#define TEXT(literal)                                                                                                  \
    { sizeof(literal) - 1, literal }
#define ATTRIBUTE(name, kind)                                                                                          \
    {                                                                                                                  \
        { name, .type = ATTRIBUTE_##kind }                                                                             \
    }
#define REQUIRED(name, kind)                                                                                           \
    { {name, .type = ATTRIBUTE_##kind}, .required = true }
#define DEFAULT(name, kind, ...)                                                                                       \
    { {name, .type = ATTRIBUTE_##kind, __VA_ARGS__}, .has_default = true }
#define DEFAULT_INT(name, value) DEFAULT(name, INT, .i = (value))
#define DEFAULT_FLOAT(name, value) DEFAULT(name, FLOAT, .f = (value))
#define DEFAULT_STRING(name, ...) DEFAULT(name, STRING, .s = __VA_ARGS__)
#define DEFAULT_INTS(name, ...) DEFAULT(name, INTS, .ints = ITEMS(int64_t, __VA_ARGS__))
#define DEFAULT_FLOATS(name, ...) DEFAULT(name, FLOATS, .floats = ITEMS(float, __VA_ARGS__))
#define DEFAULT_STRINGS(name, ...) DEFAULT(name, STRINGS, .strings = ITEMS(Bytes, __VA_ARGS__))

#define SIGNATURE(...) {__VA_ARGS__},
const Signature builtin_signatures[] = {
#include "schemas/signatures/operators.def"
};

const size_t builtin_signature_count = COUNT(builtin_signatures);
