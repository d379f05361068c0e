// The module and the name of each weight.
#include "onnx/module/plan.h"

#include "onnx/annotate/identifiers.h"
#include "onnx/evaluate/stored.h"
#include "onnx/proto/tensors.h"

// Of a buffer up to this size, each module that reads it has its own.
enum { COPIED_ELEMENTS = 256 };

static Weight *new_weight(Plan *plan, Scope *owner, const char *name, const Value *value) {
    Weight *weight = add_weight(plan->arena, owner, name, value);
    if (weight)
        weight->first_key = provenance_of(&plan->prepared, value).first_key;
    return weight;
}

static void place_recorded(Plan *plan, const Value *value) {
    const char *key = recorded_key(&plan->records, value), *dot = key ? strrchr(key, '.') : NULL;
    if (!key || !value->uses || !is_stored(plan, value) || provenance_of(&plan->prepared, value).was_node ||
        (!dot && !provenance_of(&plan->prepared, value).is_operand))
        return;
    Scope *owner =
        dot ? scope_at(plan->arena, plan->root, text_copy(plan->arena, key, (size_t)(dot - key))) : plan->root;
    Weight *weight = plan_of(plan, value)->weight = owner ? new_weight(plan, owner, dot ? dot + 1 : key, value) : NULL;
    if (!weight)
        return;
    weight->is_recorded = true;
    weight->trains = nature_of(plan, value).is_learned;
    for (Scope *scope = owner; scope; scope = scope->parent)
        scope->has_recorded_key = true;
}

void place_recorded_weights(Plan *plan) {
    EACH (graph, plan->analysis->model->graphs)
        EACH (value, (*graph)->initializers)
            place_recorded(plan, *value);
}

static void flatten(Plan *plan, Weight *weight) {
    Ints dims = weight->tensor->dims;
    weight->tensor =
        reshaped_tensor(plan->analysis->model->document, weight->tensor, (Ints){&(int64_t){element_count(dims)}, 1});
    weight->view = text(plan->arena, ".reshape%s", dims.count ? py_tuple(&(Call){plan->arena}, dims) : "(())");
}

void place_member(Plan *plan, const Member *member, Scope *owner, const char *name) {
    Weight **place = &plan_of(plan, member->value)->weight;
    if (*place) {
        (*place)->trains = !member->is_buffer;
        return;
    }
    // A node's name may have made a module of that name in a layer, which keeps none.
    *table_slot(plan->arena, &owner->attributes, name) = NULL;
    Weight *weight = *place = new_weight(plan, owner, name, member->value);
    if (!weight)
        return;
    weight->trains = !member->is_buffer;
    weight->is_transposed = member->is_transposed;
    if (member->is_transposed) {
        weight->tensor = transposed_matrix(plan->analysis->model->document, weight->tensor);
        weight->view = ".T";
    } else if (member->is_flattened && weight->tensor->dims.count != 1)
        flatten(plan, weight);
}

// As the operator calls it: "x_scale", or "weight_scale" where that is what x is.
static const char *operand_name(const Plan *plan, const Value *value, const Node *reader) {
    size_t position = 0;
    if (!reader || !reader->op || !plan_of(plan, value)->is_quantized_with)
        return NULL;
    Formals formals = reader->op->signature->inputs;
    while (position < formals.count && value_at(reader->inputs, position) != value)
        position++;
    if (position == formals.count)
        return NULL;
    const char *formal = snake_case(plan->arena, formals.items[position].name), *rest = strchr(formal, '_');
    const Value *subject = strlen(formal) == 1 ? value : reader->inputs.items[0];
    if (!subject || !is_stored(plan, subject) || subject->is_sparse || (strlen(formal) > 1 && rest != formal + 1))
        return formal;
    return text(plan->arena, "%s%s", subject->tensor->dims.count > 1 ? "weight" : "bias", rest ? rest : "");
}

// A normalization's scale or bias, to which the exporter has added the axes that it broadcasts along.
static bool is_spread_list(const Plan *plan, const Value *value) {
    Ints dims = value->tensor->dims;
    return plan->records.is_from_pytorch && dims.count > 1 && !plan_of(plan, value)->is_multiplied_by &&
           dims.items[dims.count - 1] == 1 &&
           (dims.items[0] == element_count(dims) || dims.items[1] == element_count(dims));
}

// Below the top it does not follow the value's name, so that blocks which differ only in that are one class.
static const char *stem_for(const Plan *plan, const Value *value, const Node *reader, Nature nature,
                            const Scope *owner) {
    const char *own = plain_name(plan->arena, value->name), *operand = operand_name(plan, value, reader);
    bool is_telling = !value->is_sparse && strspn(value->name, WORD_CHARACTERS) == strlen(value->name) &&
                      !strstr(value->name, "__") &&
                      (strspn(value->name, LETTERS) == strlen(value->name) || !owner->parent);
    if (is_telling && (!operand || !owner->parent || tensor_count(value->tensor) > COPIED_ELEMENTS) &&
        !plan->records.is_from_pytorch && is_attribute_name(own) && is_plain_attribute(own))
        return own;
    if (nature.is_learned && is_spread_list(plan, value))
        return table_get(&owner->attributes, "weight") ? "bias" : "weight";
    if (nature.is_learned)
        return names_its_weights(plan) ? "computed_weight" : "weight";
    if (nature.kind || (operand && is_attribute_name(operand)))
        return nature.kind ? nature.kind : operand;
    Element element = value->is_sparse ? ELEMENT_UNKNOWN : value->tensor->element;
    return element == ELEMENT_BOOL ? "mask" : element_is_integer(element) ? "indices" : "constant";
}

static Weight *place_other(Plan *plan, const Value *value, const Node *reader, Scope *owner) {
    // A list or a layer cannot take it.
    while (owner->layer || is_numbered(owner))
        owner = owner->parent;
    Nature nature = nature_of(plan, value);
    Weight *weight = new_weight(
        plan, owner, free_name(plan->arena, owner, stem_for(plan, value, reader, nature, owner), false), value);
    weight->trains = nature.is_learned;
    if (nature.is_learned && is_spread_list(plan, value))
        flatten(plan, weight);
    return weight;
}

Weight *weight_for(const Plan *plan, const Value *value, const Scope *scope) {
    const void *key[] = {value, scope};
    Weight *shared = plan_of(plan, value)->weight;
    return shared ? shared : table_find(&plan->copies, (const void *)key, sizeof key);
}

static void use_value(Plan *plan, const Value *value, const Node *node, Scope *reader, Scope *const *readers) {
    Weight *weight = weight_for(plan, value, reader);
    if (!weight && !value->is_sparse && tensor_count(value->tensor) <= COPIED_ELEMENTS &&
        !nature_of(plan, value).is_learned) {
        const void *key[] = {value, reader};
        weight = place_other(plan, value, node, reader);
        table_entry_copying(plan->arena, &plan->copies, (const void *)key, sizeof key)->value = weight;
    } else if (!weight)
        weight = plan_of(plan, value)->weight = place_other(plan, value, node, readers[value->id]);
    use_weight(plan->arena, weight);
}

// A layer's operand is written in the module that calls the layer.
static Scope *reading_scope(const Step *step) {
    Scope *scope = step->scope;
    while (step->is_placed && scope->parent && (scope->layer || (scope->has_numbered_child && !scope->has_named_child)))
        scope = scope->parent;
    return scope;
}

void place_other_weights(Plan *plan) {
    const Model *model = plan->analysis->model;
    Scope **readers = NEW_ARRAY(plan->arena, Scope *, model->value_count);
    EACH (step, plan->top)
        EACH (value, (*step)->reads)
            readers[(*value)->id] = common_ancestor(readers[(*value)->id], reading_scope(*step));
    EACH (output, model->graph->outputs)
        readers[(*output)->id] = plan->root;
    EACH (each, plan->all) {
        Step *step = *each;
        if (step->layer)
            EACH (member, step->layer->members)
                use_weight(plan->arena, plan_of(plan, member->value)->weight);
        use_scope(plan->arena, step->scope);
        EACH (value, step->reads)
            if (!step->node->graph->owner && is_stored(plan, *value))
                use_value(plan, *value, step->node, reading_scope(step), readers);
    }
    EACH (output, model->graph->outputs)
        if (is_stored(plan, *output) && !is_written_out(plan, *output))
            use_value(plan, *output, NULL, plan->root, readers);
}
