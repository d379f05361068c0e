// Why a node cannot be rewritten.
#pragma once

#include "onnx/registry/operator.h"

typedef enum {
    NO_EQUAL_FORM,         // Nothing at that opset is proven to compute the same.
    TARGET_LACKS_OPERATOR, // Something does, but a target has no such operator or kernel.
    TARGET_LACKS_TYPE,     // Or it does not allow the types.
} RefusalKind;

typedef struct {
    const char *words; // They follow "Gelu cannot go to opset 11: ".
    RefusalKind kind;
    const Operator *lacked; // What the target refused.
    bool names_need;        // The words say what else the node would need, so no outer step need say so.
    bool is_circular;       // A workaround has met the very refusal that it was to avoid.
    const char *advice;     // The target's own way out, or NULL.
} Refusal;

static inline const Refusal *new_refusal(Arena *arena, Refusal refusal) {
    return COPY_ARRAY(arena, Refusal, &refusal, 1);
}

static inline const Refusal *no_equal_form(Arena *arena, const char *words) {
    return new_refusal(arena, (Refusal){words, NO_EQUAL_FORM});
}
