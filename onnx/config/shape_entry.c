// The shapes of an operator in a user's file.
#include "onnx/check/formula.h"
#include "onnx/config/files.h"

#include <inttypes.h>

typedef struct {
    const Signature *signature;
    Table names; // Those that inputs bind, and ANY_AXES if one has it.
} Vocabulary;

static bool is_known(void *context, const char *name, Dim *size) {
    const Vocabulary *vocabulary = context;
    const FormalAttribute *formal = formal_attribute(vocabulary->signature, name);
    *size = UNKNOWN_DIM;
    return formal ? formal->usual.type == ATTRIBUTE_INT : table_get(&vocabulary->names, name) != NULL;
}

static const char *read_formula(Json at) {
    const char *written = cJSON_GetStringValue(at.item);
    if (cJSON_GetNumberValue(at.item) == -1 || (written && (same_text(written, "-1") || same_text(written, "?"))))
        json_mistake(at, "for any size write a name, such as \"n\", or null");
    return cJSON_IsNumber(at.item) ? text(at.file->arena, "%" PRId64, json_whole(at, 0, INT64_MAX, 0))
                                   : json_text(at, "0");
}

static void verify_formula(Json at, const char *formula, Vocabulary *vocabulary) {
    const char *mistake = NULL;
    if (!same_text(formula, ANY_AXES))
        evaluate_formula(at.file->arena, formula, is_known, vocabulary, &mistake);
    else if (!table_get(&vocabulary->names, ANY_AXES))
        mistake = "no input's shape has \"" ANY_AXES "\"";
    if (mistake)
        json_mistake(at, "%s", mistake);
}

static ShapeFormula *read_shapes(Json formals, Vocabulary *vocabulary, bool *any) {
    Arena *arena = formals.file->arena;
    JsonList items = json_items(formals);
    ShapeFormula *shapes = NEW_ARRAY(arena, ShapeFormula, items.count);
    for (size_t i = 0; i < items.count; i++) {
        Json shape = json_member(items.items[i], "shape");
        JsonList sizes = json_items(shape);
        size_t gaps = 0;
        *any |= shapes[i].stated = shape.item != NULL;
        EACH (size, sizes) {
            // null is a size that depends on data, and so is what divides by zero.
            const char *formula = cJSON_IsNull(size->item) ? "0//0" : read_formula(*size);
            gaps += same_text(formula, ANY_AXES);
            verify_formula(*size, formula, vocabulary);
            PUSH(arena, shapes[i].sizes, formula);
        }
        if (gaps > 1 || sizes.count > MAX_RANK)
            json_mistake(shape, "a shape may have \"" ANY_AXES "\" once, and at most %d sizes", MAX_RANK);
    }
    return shapes;
}

const ShapeRule *read_shape_rule(Json entry, const Signature *signature) {
    Arena *arena = entry.file->arena;
    Vocabulary vocabulary = {signature};
    JsonList inputs = json_items(json_member(entry, "inputs"));
    EACH (input, inputs) {
        JsonList sizes = json_items(json_member(*input, "shape"));
        EACH (size, sizes)
            if (cJSON_IsString(size->item))
                *table_slot(arena, &vocabulary.names, size->item->valuestring) = &vocabulary;
    }
    bool any = false;
    ShapeRule *rule = NEW(arena, ShapeRule);
    rule->inputs = read_shapes(json_member(entry, "inputs"), &vocabulary, &any);
    rule->outputs = read_shapes(json_member(entry, "outputs"), &vocabulary, &any);
    Json macs = json_member(entry, "macs");
    if (macs.item)
        verify_formula(macs, rule->macs = read_formula(macs), &vocabulary);
    return any || macs.item ? rule : NULL;
}
