#include "onnx/registry/runtime.h"

#define E(name) ELEMENT_BIT(ELEMENT_##name)
#define TYPE_SET(number, ...) [number] = {{__VA_ARGS__}},
static const TypeSet type_sets[] = {
#include "schemas/runtimes/type_sets.def"
};

#define RELEASE(name, measured_on, ir_version, ...) {name, measured_on, ir_version, {__VA_ARGS__}},
#define KERNEL(...)
#define KERNEL_IN_MODE(...)
#define EXCEPT(...)
static const Release release_rows[] = {
#include "schemas/runtimes/kernels.def"
};
#undef RELEASE
#undef KERNEL
#undef KERNEL_IN_MODE
#undef EXCEPT

#define SET(number) &type_sets[number]
#define RELEASE(...)
#define EXCEPT(first, end, domain, name, first_opset, last_opset, attribute, value)                                    \
    {first, end, domain, name, first_opset, last_opset, NULL, attribute, value},
#define KERNEL(...) KERNEL_ROW(__VA_ARGS__, {0})
#define KERNEL_ROW(first, end, domain, name, first_opset, last_opset, ...)                                             \
    {first, end, domain, name, first_opset, last_opset, (const TypeVariable[]){__VA_ARGS__}},
#define KERNEL_IN_MODE(first, end, domain, name, first_opset, last_opset, attribute, mode, ...)                        \
    {first, end, domain, name, first_opset, last_opset, (const TypeVariable[]){__VA_ARGS__, {0}}, attribute, 0, mode},
static const Kernel kernel_rows[] = {
#include "schemas/runtimes/kernels.def"
};

const Releases releases = {release_rows, COUNT(release_rows)};
const Kernels kernels = {kernel_rows, COUNT(kernel_rows)};

const char *release_number(const Release *release) {
    return strrchr(release->name, '-') + 1;
}

const Release *usual_release(void) {
    const Release *release = releases.items;
    while (!same_text(release_number(release), "1.26"))
        release++;
    return release;
}
