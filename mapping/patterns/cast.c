// Simpler forms of casts.
#include "mapping/patterns/match.h"
#include "mapping/patterns/sizes.h"

static Value *remove_cast(Builder *b, Site *s) {
    (void)b;
    return input_element(s, 0) && input_element(s, 0) == output_element(s, 0) ? input_value(s, 0) : NULL;
}

// Casts among these have no attributes to mind, and never saturate.
static bool is_plain(Element element) {
    const ElementInfo *info = element_info(element);
    return info->class == CLASS_FLOAT ? info->bits >= 16 : info->bits >= 8 && info->class != CLASS_COMPLEX;
}

static bool holds_every(Element wide, Element narrow) {
    const ElementInfo *to = element_info(wide), *from = element_info(narrow);
    if (narrow == ELEMENT_BOOL || to->bits <= from->bits)
        return narrow == ELEMENT_BOOL;
    return to->class == CLASS_FLOAT ||
           (from->class != CLASS_FLOAT && (to->class == CLASS_SIGNED || from->class == CLASS_UNSIGNED));
}

static Value *merge_casts(Builder *b, Site *s) {
    Site inner;
    if (!is_result_of(b, input_value(s, 0), "Cast", &inner))
        return NULL;
    Element first = input_element(&inner, 0), middle = input_element(s, 0), last = output_element(s, 0);
    // A float out of an integer's range has no defined result, where an integer wraps around.
    bool wraps_anew =
        element_is_integer(first) && element_is_float(middle) && element_is_integer(last) && first != last;
    bool merges = is_plain(first) && is_plain(middle) && is_plain(last) && holds_every(middle, first) && !wraps_anew;
    return merges ? cast_to(b, input_value(&inner, 0), last) : NULL;
}

static Value *name_the_type(Builder *b, Site *s) {
    return is_plain(output_element(s, 0)) ? cast_to(b, input_value(s, 0), output_element(s, 0)) : NULL;
}

#define MERGE_CASTS "merge-casts", "merges Casts in a row where the first loses nothing, and turns CastLike into Cast"

static const OpDef rows[] = {
    {"Cast", .patterns = PATTERNS({REMOVE_NO_OPS, remove_cast}, {MERGE_CASTS, merge_casts}, REBUILD_SIZES)},
    {"CastLike", .patterns = PATTERNS({REMOVE_NO_OPS, remove_cast}, {MERGE_CASTS, name_the_type})},
};

const Family cast_patterns = FAMILY(ONNX_DOMAIN, rows);
