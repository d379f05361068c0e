#include "mapping/mapping.h"

#define OPS(name) EACH_FAMILY(name##_ops)
#define OPSETS(name) EACH_FAMILY(name##_opsets)
#define CALLS(name) EACH_FAMILY(name##_calls)
#define LOOPS(name) EACH_FAMILY(name##_loops)

#define EACH_FAMILY(family) extern const Family family;
#include "mapping/families.def"
#undef EACH_FAMILY

static Family *const families[] = {
#define EACH_FAMILY(family) (Family *)&(family),
#include "mapping/families.def" // NOLINT(readability-duplicate-include)
#undef EACH_FAMILY
};

const Primitives builtin_primitives = {"Identity", "Cast", "to", "Constant", "value"};

Registry builtin_registry(void) {
    return (Registry){.families = {families, COUNT(families)}};
}
