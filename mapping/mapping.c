#include "mapping/mapping.h"

#define FAMILY_FILE(folder, name, table) extern const Family table;
#include "mapping/families.def"
#undef FAMILY_FILE

static Family *const families[] = {
#define FAMILY_FILE(folder, name, table) (Family *)&(table),
#include "mapping/families.def" // NOLINT(readability-duplicate-include)
#undef FAMILY_FILE
};

static const Primitives primitives = {"Identity", "Cast", "to", "Constant", "value", "Max"};

Registry builtin_registry(void) {
    return (Registry){.families = {families, COUNT(families)}, .primitives = &primitives};
}
