#include "onnx/precision/retype.h"

#include "onnx/check/facts.h"
#include "onnx/precision/casts.h"
#include "onnx/precision/floats.h"
#include "onnx/precision/types.h"
#include "onnx/proto/import.h"
#include "onnx/proto/tensors.h"
#include "onnx/rewrite/builder.h"

// What stands for a value in the type that it does not have. Each is made once, for all readers.
typedef struct {
    Value *other, *floored, *output;
    Element old;
} Versions;

typedef struct {
    Rewriter *r;
    Plan *plan;
    Element goal;
    Versions *versions; // By value id.
    uint32_t first_new_value;
} Retyper;

static const Tensor *tensor_of_floats(Document *document, Ints dims, Floats floats) {
    return new_tensor(document, ELEMENT_FLOAT, dims, (Bytes){floats.count * sizeof(float), (const char *)floats.items});
}

// The tensor that a node's attributes give; without any, a list of one 0. NULL if it is sparse.
static const Tensor *attribute_tensor(Document *document, const Node *node) {
    EACH (attribute, node->attributes) {
        if (attribute->type == ATTRIBUTE_FLOAT)
            return tensor_of_floats(document, (Ints){0}, (Floats){&attribute->f, 1});
        if (attribute->type == ATTRIBUTE_FLOATS)
            return tensor_of_floats(document, INT_LIST((int64_t)attribute->floats.count), attribute->floats);
        if (attribute->type == ATTRIBUTE_TENSOR || attribute->type == ATTRIBUTE_SPARSE_TENSOR)
            return attribute->type == ATTRIBUTE_TENSOR ? attribute->tensor : NULL;
    }
    return tensor_of_floats(document, INT_LIST(1), (Floats){&(float){0}, 1});
}

static void retype_attribute(const Retyper *t, Node *node, const char *name) {
    Rewriter *r = t->r;
    Document *document = r->model->document;
    LIST(Attribute) attributes = {0};
    if (formal_attribute(node->op->signature, name)->usual.type == ATTRIBUTE_TENSOR)
        PUSH(r->arena, attributes,
             TENSOR_ATTR(name, retyped_tensor(document, attribute_tensor(document, node), t->goal)));
    else {
        EACH (attribute, node->attributes)
            if (!same_text(attribute->name, name))
                PUSH(r->arena, attributes, *attribute);
        PUSH(r->arena, attributes, type_attribute(r->arena, node->op, name, t->goal));
    }
    set_attributes(r, node, (Attributes){attributes.items, attributes.count});
}

static void retype_initializer(const Retyper *t, Value *value) {
    Rewriter *r = t->r;
    if (!value->is_sparse) {
        SET(&r->journal, value->tensor, retyped_tensor(r->model->document, value->tensor, t->goal));
        return;
    }
    SparseTensor *sparse = COPY_ARRAY(r->arena, SparseTensor, value->sparse, 1);
    sparse->values = retyped_tensor(r->model->document, sparse->values, t->goal);
    SET(&r->journal, value->sparse, sparse);
}

// The shape stays as it is written, with the names that no symbol stands for.
static void retype_declaration(Rewriter *r, Declaration *declaration, const Type *type) {
    StatedShape shape = stated_shape(r->arena, declaration);
    SET(&r->journal, declaration->restated, COPY_ARRAY(r->arena, StatedShape, &shape, 1));
    SET(&r->journal, declaration->type,
        with_element(r->arena,
                     type_is_complete(&declaration->type) ? declaration->type : type_without_shape(r->arena, *type),
                     innermost_type(type)->element));
    SET(&r->journal, declaration->is_retyped, true);
}

static void retype_value(const Retyper *t, Value *value) {
    Rewriter *r = t->r;
    Fact *fact = fact_slot(r->analysis, value);
    *fact = (Fact){with_element(r->arena, fact->type, t->goal)};
    if (value->tensor)
        retype_initializer(t, value);
    for (Declaration *declaration = value->declarations; declaration; declaration = declaration->next)
        if (type_is_complete(&declaration->type))
            retype_declaration(r, declaration, &fact->type);
}

static Value *insert_constant(Rewriter *r, const Tensor *tensor, const Value *stem, Position position) {
    const Primitives *primitives = r->analysis->registry->primitives;
    Node constant = {.attributes = ATTRS(TENSOR_ATTR(primitives->constant_attribute, tensor))};
    return insert_like(r, primitives->constant, constant, stem, tensor->element, position);
}

// A small constant is stored a second time. A default is not, since the caller may replace it.
static const Tensor *tensor_to_repeat(const Retyper *t, const Value *value) {
    const Step *maker = plan_of(t->plan, value)->maker;
    bool is_default = value->origin == FROM_INPUT && t->r->model->ir_version > OLDEST_IR_VERSION;
    if (maker->kind != STORED || value->is_sparse || is_default)
        return NULL;
    const Tensor *tensor = maker->node ? attribute_tensor(t->r->model->document, maker->node) : value->tensor;
    return tensor && tensor_count(tensor) <= MAX_CARRIED_ELEMENTS ? tensor : NULL;
}

static Value *make_other(const Retyper *t, Value *value, Element element) {
    Rewriter *r = t->r;
    const Step *maker = plan_of(t->plan, value)->maker;
    const Tensor *tensor = element == t->goal ? tensor_to_repeat(t, value) : NULL;
    if (tensor)
        return insert_constant(r, retyped_tensor(r->model->document, tensor, element), value, position_after(value));
    // What was cast from the new type need not be cast back.
    Value *source = maker->kind == CONVERSION && !insists_on_type(maker) ? maker->node->inputs.items[0] : NULL;
    if (source && element == t->goal && element_of(r->analysis, source) == element)
        return source;
    return insert_cast(r, value, element, position_after(value));
}

static Value *version_in(const Retyper *t, Value *value, Element element) {
    Versions *versions = &t->versions[value->id];
    if (element_of(t->r->analysis, value) == element)
        return value;
    return versions->other ? versions->other : (versions->other = make_other(t, value, element));
}

static Value *floored(const Retyper *t, Value *mask) {
    Rewriter *r = t->r;
    Versions *versions = &t->versions[mask->id];
    if (versions->floored)
        return versions->floored;
    Element element = element_of(r->analysis, mask);
    Position position = position_after(mask);
    uint64_t bits = encode_float(element, MASK_FLOOR);
    Bytes raw = {(size_t)element_info(element)->bits / 8, (const char *)&bits};
    Value *floor = insert_constant(r, new_tensor(r->model->document, element, (Ints){0}, raw), mask, position);
    Value *raised = insert_like(r, r->analysis->registry->primitives->maximum, (Node){.inputs = VALUES(mask, floor)},
                                mask, element, position);
    return versions->floored = insert_cast(r, raised, t->goal, position);
}

// An output is made in its own graph, and keeps its name. So the value that it was cast from gets a new one.
static Value *output_version(const Retyper *t, Value *value, Graph *graph, Element element) {
    Rewriter *r = t->r;
    Versions *versions = &t->versions[value->id];
    if (versions->output && versions->output->graph == graph)
        return versions->output;
    Value *cast = version_in(t, value, element);
    if (cast->graph != graph || cast->id < t->first_new_value)
        cast = insert_cast(r, value, element, (Position){graph});
    if (value->graph == graph && value->origin != FROM_INPUT) {
        const char *name = value->name;
        rename_value(r, value, fresh_name_of_kind(&r->names, name, element_name(element_of(r->analysis, value))));
        rename_value(r, cast, name);
    }
    return versions->output = cast;
}

static void connect_output(const Retyper *t, const Operand *read, Element wanted) {
    Rewriter *r = t->r;
    Graph *graph = read->graph;
    // An input that is an output too has one name, and so one type.
    if (graph == r->model->graph && read->value->origin == FROM_INPUT)
        return;
    Value *output = output_version(t, read->value, graph, wanted);
    replace_output(r, graph, read->index, output);
    if (read->index < graph->declared_outputs.count &&
        type_is_complete(&graph->declared_outputs.items[read->index]->type))
        retype_declaration(r, graph->declared_outputs.items[read->index], &fact_of(r->analysis, output)->type);
}

static void connect_read(const Retyper *t, const Step *step, const Operand *read) {
    Element wanted = wants_new_type(step, read) ? t->goal : t->versions[read->value->id].old;
    if (wanted == element_of(t->r->analysis, read->value))
        return;
    if (read->graph)
        connect_output(t, read, wanted);
    else if (read->bond != EITHER || insists_on_type(step))
        replace_input(t->r, step->node, read->index,
                      needs_floor(t->plan, step, read) ? floored(t, read->value) : version_in(t, read->value, wanted));
}

// Backwards, as a value that is many outputs gives up its declarations fastest that way.
static void connect_reads(const Retyper *t) {
    for (size_t i = t->plan->steps.count; t->plan->steps.items && i-- > 0;)
        EACH (read, t->plan->steps.items[i]->reads)
            connect_read(t, t->plan->steps.items[i], read);
}

static void **scoped_slot(const Retyper *t, Table *table, const Graph *graph, const char *name) {
    return table_slot(&t->plan->arena, table, text(&t->plan->arena, "%u %s", graph->id, name));
}

// A subgraph may declare a value of a graph around it. Only the name links the two, and runtimes hold them together.
static void retype_outer_declarations(const Retyper *t) {
    Table changed = {0};
    Declarations loose = {0};
    EACH (graph, t->r->model->graphs)
        EACH (declaration, (*graph)->declared_values)
            if ((*graph)->owner && (*declaration)->value->origin == FROM_NOWHERE)
                PUSH(&t->plan->arena, loose, *declaration);
    if (!loose.count)
        return;
    EACH (step, t->plan->steps)
        EACH (result, (*step)->results)
            if (changes_type(t->plan, result->value))
                *scoped_slot(t, &changed, result->value->graph, result->value->name) = result->value;
    EACH (each, loose)
        for (const Graph *graph = (*each)->value->graph; graph->owner; graph = graph->owner->graph) {
            const Value *outer = *scoped_slot(t, &changed, graph->owner->graph, (*each)->value->name);
            if (outer)
                retype_declaration(t->r, *each, &fact_of(t->r->analysis, outer)->type);
        }
}

void carry_out(Rewriter *r, Plan *plan) {
    Retyper t = {r, plan, plan->request->goal, NEW_ARRAY(&plan->arena, Versions, r->model->value_count),
                 r->model->value_count};
    EACH (step, plan->steps)
        EACH (read, (*step)->reads)
            t.versions[read->value->id].old = element_of(r->analysis, read->value);
    EACH (each, plan->steps) {
        const Step *step = *each;
        if (!step->kept && step->typed_by)
            retype_attribute(&t, step->node, step->typed_by);
        EACH (result, step->results)
            if (changes_type(plan, result->value))
                retype_value(&t, result->value);
    }
    connect_reads(&t);
    retype_outer_declarations(&t);
}
