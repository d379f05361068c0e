// The pass for --shape. A fixed size that is to change is first freed, and then named or fixed like any other.
#include "onnx/convert/pipeline.h"
#include "onnx/proto/import.h"
#include "onnx/proto/metadata.h"
#include "onnx/reshape/follow.h"
#include "onnx/reshape/lookup.h"
#include "onnx/rewrite/declare.h"

#include <inttypes.h>

bool wants_input_shapes(const Pipeline *p) {
    return p->goal.shapes.count > 0;
}

static void refuse_input(Pipeline *p, const Value *input, const char *message, const char *help) {
    findings_add(p->findings, (Finding){.rule = RULE_CONVERT_REFUSED,
                                        .message = text(p->arena, "--shape names '%s', %s", input->name, message),
                                        .help = help,
                                        .location = {.graph = "", .value = input->name}});
}

static const char *inputs_help(Pipeline *p) {
    enum { LISTED_INPUTS = 12 };
    Names names = {0};
    EACH (input, p->model->graph->inputs)
        if (!(*input)->tensor && names.count < LISTED_INPUTS)
            PUSH(p->arena, names, text(p->arena, "'%.100s'", (*input)->name));
    return names.count ? text(p->arena, "name an input, such as %s", joined(p->arena, names, " or "))
                       : "the model has no inputs";
}

// NULL after an error.
static Value *input_for(Pipeline *p, const Table *values, const InputShape *wanted) {
    Value *input = table_get(values, wanted->input);
    const Type *type = input && input->origin == FROM_INPUT ? &input->declarations->type : NULL;
    if (!type)
        findings_add(
            p->findings,
            (Finding){.rule = RULE_CONVERT_NO_SUCH_NAME,
                      .message = text(p->arena, "--shape names '%s', which is no input of the model", wanted->input),
                      .help = inputs_help(p)});
    else if (input->tensor)
        refuse_input(p, input, "which has an initializer", "to feed it in any shape, name it with --inputs too");
    else if (type->kind != TYPE_TENSOR)
        refuse_input(p, input, text(p->arena, "which is no tensor but %s", type_text(p->arena, type)), NULL);
    else if (type->shape.ranked && (size_t)type->shape.rank != wanted->shape.rank)
        refuse_input(p, input,
                     text(p->arena, "which is %s, but gives %s", type_text(p->arena, type),
                          counted(p->arena, wanted->shape.rank, "size")),
                     "give one size for each axis");
    else
        return input;
    return NULL;
}

static const char *size_word(Arena *arena, StatedSize size) {
    return size.kind == SIZE_NUMBER ? text(arena, "%" PRId64, size.number) : size.kind == SIZE_NAME ? size.name : "?";
}

// Axes that go from one size to one size are freed together.
typedef struct {
    Freeing freeing;
    StatedSize wanted;
} Group;

static Table groups_of(Pipeline *p, Value *const *inputs) {
    Table groups = {0};
    for (size_t i = 0; i < p->goal.shapes.count; i++) {
        StatedShape wanted = p->goal.shapes.items[i].shape;
        for (size_t axis = 0; axis < wanted.rank; axis++) {
            Dim old = shape_dim(inputs[i]->declarations->type.shape, (int64_t)axis);
            StatedSize size = wanted.sizes[axis];
            if (!dim_is_constant(old) || (size.kind == SIZE_NUMBER && size.number == old.value))
                continue;
            // Nothing says that two sizes without a name are equal, except where both are a batch.
            const char *key = text(p->arena, "%" PRId64 " %zu %s", old.value, size.kind == SIZE_UNSTATED ? axis : 0,
                                   size_word(p->arena, size));
            Group **group = (Group **)table_slot(p->arena, &groups, key);
            *group = *group ? *group : COPY_ARRAY(p->arena, Group, (&(Group){{.old_size = old.value}, size}), 1);
            PUSH(p->arena, (*group)->freeing.axes, (InputAxis){inputs[i], axis});
        }
    }
    return groups;
}

// The user's name if it is new, so that refusals speak of that.
static const char *symbol_for(Pipeline *p, const Group *group) {
    const char *name = group->wanted.kind == SIZE_NAME ? group->wanted.name : "size";
    while (dim_is_known(dim_find_symbol(p->model->dims, name)))
        name = text(p->arena, "%s_", name);
    return name;
}

static const char *freeing_help(Pipeline *p) {
    EACH (input, p->model->graph->inputs)
        if ((*input)->tensor)
            return "add --fix, which makes constants of the initializers that are inputs";
    return "name every input that has this axis, or export the model again with the axis dynamic, or cut this part "
           "away";
}

static void refuse_freeing(Pipeline *p, const char *goal, const Freed *freed) {
    const Node *node = freed->blocker;
    findings_add(p->findings, (Finding){.rule = RULE_CONVERT_REFUSED,
                                        .message = text(p->arena, "%s%s%s: %s", goal, node ? " at " : "",
                                                        node ? node->op_type : "", freed->reason),
                                        .help = freeing_help(p),
                                        .location = node ? node_location(p->arena, node) : (Location){0}});
}

static void free_group(Pipeline *p, Group *group) {
    InputAxis first = group->freeing.axes.items[0];
    const char *goal = text(p->arena, "axis %zu of '%s' cannot go from %" PRId64 " to %s", first.axis,
                            first.input->name, group->freeing.old_size, size_word(p->arena, group->wanted));
    if (!group->freeing.old_size || group->freeing.old_size > MAX_FREED_SIZE) {
        refuse_model(p, text(p->arena, "%s: only a size from 1 to %d can be followed", goal, MAX_FREED_SIZE), NULL);
        return;
    }
    group->freeing.symbol = symbol_for(p, group);
    Freed freed = free_axes(p->r, &group->freeing);
    EACH (node, freed.rebuilt)
        record_change(p, (*node)->op_type,
                      text(p->arena, "rewritten to follow axis %zu of '%s'", first.axis, first.input->name));
    if (freed.reason)
        refuse_freeing(p, goal, &freed);
}

// Rows are proven, whatever the numbers: each is computed as the one was.
static void warn_of_numbers(Pipeline *p, const Table *groups) {
    for (size_t i = 0; i < groups->count; i++)
        if (((const Group *)groups->entries[i].value)->freeing.old_size > 1) {
            record_change(p, NULL,
                          "kept any number that the exporter computed from an old size, such as a padding or a scale; "
                          "try the result at a new size");
            return;
        }
}

// An output's size that is named after a symbol which an input has lost.
static void forget_names_from(Pipeline *p, const char *symbol) {
    EACH (output, p->model->graph->declared_outputs) {
        StatedShape shape = stated_shape(p->arena, *output);
        for (size_t axis = 0; axis < shape.rank; axis++)
            if (shape.sizes[axis].kind == SIZE_NAME && strstr(shape.sizes[axis].name, symbol))
                shape.sizes[axis] = (StatedSize){SIZE_UNSTATED};
        restate_shape(p->r, *output, shape);
    }
}

static void restate_input(Pipeline *p, const Value *input, StatedShape wanted) {
    Shape old = input->declarations->type.shape;
    restate_shape(p->r, input->declarations, wanted);
    for (int axis = 0; axis < old.rank; axis++)
        if (dim_symbol_name(old.dims[axis]) && !dim_same(old.dims[axis], input->declarations->type.shape.dims[axis]))
            forget_names_from(p, dim_symbol_name(old.dims[axis]));
}

void set_input_shapes(Pipeline *p) {
    Table values = main_values(p->arena, p->model);
    Value **inputs = NEW_ARRAY(p->arena, Value *, p->goal.shapes.count);
    for (size_t i = 0; i < p->goal.shapes.count; i++)
        inputs[i] = input_for(p, &values, &p->goal.shapes.items[i]);
    if (has_errors(p->findings))
        return;
    Table groups = groups_of(p, inputs);
    if (groups.count && p->model->functions.count)
        inline_calls(p);
    if (groups.count && p->model->ir_version <= OLDEST_IR_VERSION)
        leave_oldest_ir_version(p);
    for (size_t i = 0; i < groups.count && !has_errors(p->findings) && infer_by_proof(p); i++)
        free_group(p, groups.entries[i].value);
    if (has_errors(p->findings))
        return;
    warn_of_numbers(p, &groups);
    for (size_t i = 0; i < p->goal.shapes.count; i++)
        restate_input(p, inputs[i], p->goal.shapes.items[i].shape);
    if (!infer_by_proof(p))
        return;
    drop_false_sizes(p->r);
    // What an unknown operator declares still holds, and tells more.
    infer_again(p);
    refresh_declared_types(p->r);
}
