// What the releases of ONNX Runtime load on their CPU provider. It is measured data, in schemas/runtimes.
#pragma once

#include "onnx/registry/operator.h"

enum { MAX_LIMITED_DOMAINS = 6 };

typedef struct {
    const char *name, *measured_on;
    int ir_version;
    Opset highest[MAX_LIMITED_DOMAINS]; // Up to one without a domain.
} Release;

// Also stands for an operator that the runtime expands into others for which it has kernels.
typedef struct {
    int first_release, end_release; // Positions in `releases`. As for the last opset, 0 is no end.
    const char *domain, *name;
    int first_opset, last_opset;
    // Each names a type variable or an operand, up to one without a name.
    const TypeVariable *constraints;
    // Without constraints it is no kernel, but what keeps a node from loading even so: this attribute having this
    // value or, if there is no attribute, the first input having this element type.
    const char *attribute;
    int value;
    const char *mode; // If set, a kernel holds only where the attribute has this text.
} Kernel;

typedef SPAN(Release) Releases;
typedef SPAN(Kernel) Kernels;

// Oldest first.
extern const Releases releases;
extern const Kernels kernels;

// "1.26".
const char *release_number(const Release *release);
// The release whose signatures the registry has. Where no target is given, rewrites keep to its kernels.
const Release *usual_release(void);
