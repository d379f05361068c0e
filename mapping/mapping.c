#include "mapping/mapping.h"

#define OPS(name) extern const Family name##_ops;
#include "mapping/ops/families.def"
#undef OPS

static Family *const families[] = {
#define OPS(name) (Family *)&name##_ops,
#include "mapping/ops/families.def"
#undef OPS
};

Registry builtin_registry(void) {
    return (Registry){.families = {families, COUNT(families)}};
}
