// Making nodes and values.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"
#include "onnx/rewrite/building.h"
#include "onnx/rewrite/imports.h"

// A longer list is better computed than stored.
enum { LONGEST_FOLDED = 64 };

Builder new_builder(Replacer *replacer, Site *s, Value **results) {
    memset((void *)results, 0, output_count(s) * sizeof *results);
    return (Builder){s->arena, replacer, s, .results = results};
}

Value *refuse_with(Builder *b, const Refusal *refusal) {
    b->refusal = b->refusal ? b->refusal : refusal;
    return NULL;
}

Value *refuse(Builder *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!b->refusal)
        b->refusal = no_equal_form(b->arena, text_from_list(b->arena, format, arguments));
    va_end(arguments);
    return NULL;
}

Value *refuse_for_lack(Builder *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *words = text(b->arena, "it would need %s", text_from_list(b->arena, format, arguments));
    va_end(arguments);
    return refuse_with(b, new_refusal(b->arena, (Refusal){words, NO_EQUAL_FORM, .names_need = true}));
}

void give(Builder *b, size_t index, Value *value) {
    if (index < output_count(b->site))
        b->results[index] = value;
}

int64_t target_opset(const Builder *b) {
    return opset_for(b->site->analysis->model, b->site->node->graph, ONNX_DOMAIN);
}

bool target_has(const Builder *b, const char *op_type) {
    const Operator *op = registry_find(b->site->analysis->registry, ONNX_DOMAIN, op_type);
    const OpVersion *version = op ? version_at(op, target_opset(b)) : NULL;
    return version && !version->signature->deprecated;
}

Value *input_value(const Site *s, size_t index) {
    return has_input(s, index) ? s->node->inputs.items[index] : NULL;
}

const Fact *value_fact(const Builder *b, const Value *value) {
    return fact_of(b->site->analysis, value);
}

Shape value_shape(const Builder *b, const Value *value) {
    return value_fact(b, value)->type.shape;
}

Element value_element(const Builder *b, const Value *value) {
    return element_of(b->site->analysis, value);
}

bool is_result_of(const Builder *b, const Value *value, const char *op_type, Site *maker) {
    if (!is_made_by(value, op_type))
        return false;
    *maker = site_of(b->site->analysis, value->producer);
    return !maker->has_open_attribute && !is_faulty(maker);
}

Value *new_local(Replacer *replacer, const char *kind, Fact fact) {
    const Value *first = value_at(replacer->current.origin->outputs, 0);
    return new_value(replacer->r, fresh_name_of_kind(&replacer->r->names, first ? first->name : "", kind), fact);
}

static Attribute lasting(Arena *arena, Attribute attribute) {
    if (attribute.message || attribute.reference)
        return attribute;
    if (attribute.type == ATTRIBUTE_INTS)
        attribute.ints.items = COPY_ARRAY(arena, int64_t, attribute.ints.items, attribute.ints.count);
    else if (attribute.type == ATTRIBUTE_FLOATS)
        attribute.floats.items = COPY_ARRAY(arena, float, attribute.floats.items, attribute.floats.count);
    else if (attribute.type == ATTRIBUTE_STRINGS)
        attribute.strings.items = COPY_ARRAY(arena, Bytes, attribute.strings.items, attribute.strings.count);
    return attribute;
}

void set_attr(Builder *b, Attribute attribute) {
    drop_attr(b, attribute.name);
    PUSH(b->arena, b->attributes, lasting(b->arena, attribute));
    b->edited = true;
}

static Node *draft_node(Builder *b, const OpVersion *version, NodeSpec spec, const Node *like) {
    Attribute *attributes = NEW_ARRAY(b->arena, Attribute, spec.attributes.count);
    for (size_t i = 0; i < spec.attributes.count; i++)
        attributes[i] = lasting(b->arena, spec.attributes.items[i]);
    Value **outputs = NEW_ARRAY(b->arena, Value *, spec.output_count);
    size_t input_count = given_count(spec.inputs);
    Node *node = new_node(b->replacer->r,
                          (Node){.op_type = version->signature->name,
                                 .name = "",
                                 .domain = like ? like->domain : version->signature->domain,
                                 .inputs = {COPY_ARRAY(b->arena, Value *, spec.inputs.items, input_count), input_count},
                                 .outputs = {outputs, spec.output_count},
                                 .attributes = {attributes, spec.attributes.count},
                                 .graph = b->site->node->graph,
                                 .op = version});
    for (size_t i = 0; i < spec.output_count; i++) {
        if (like && !like->outputs.items[i])
            continue;
        // Inference does not enter subgraphs here, so a node that has them starts from the old node's facts.
        Fact known = like && node->regions ? *value_fact(b, like->outputs.items[i]) : (Fact){0};
        outputs[i] = new_local(b->replacer, node->op_type, known);
        outputs[i]->producer = node;
    }
    node->outputs.count = given_count(node->outputs);
    return node;
}

static Value *folded(Builder *b, const Node *node) {
    const Fact *fact = value_fact(b, value_at(node->outputs, 0));
    const Contents *contents = fact->contents;
    Element element = fact->type.element;
    if (node->outputs.count != 1 || !node->inputs.count || !has_trait(node->op, PURE) || !contents ||
        contents->count > LONGEST_FOLDED || (element != ELEMENT_INT64 && element != ELEMENT_BOOL) ||
        !shape_is_static(fact->type.shape) || !(contents->dims || contents->ints))
        return NULL;
    int64_t values[LONGEST_FOLDED], dims[MAX_RANK];
    for (size_t i = 0; i < contents->count; i++) {
        if (!contents->ints && !dim_is_constant(contents->dims[i]))
            return NULL;
        values[i] = contents->ints ? contents->ints[i] : contents->dims[i].value;
    }
    Value *constant = const_integers(b, element, static_dims(fact->type.shape, dims), values);
    return constant && targets_take(b->replacer, constant) ? constant : NULL;
}

// A lowering's last node often knows less of its result than the node that it stands for.
static void pass_on_facts(Builder *b, const Node *node, Value *const *results) {
    for (size_t i = 0; i < node->outputs.count; i++) {
        if (!results[i] || !is_new_result(b->replacer, results[i]))
            continue;
        const Fact *known = value_fact(b, node->outputs.items[i]);
        Fact *fact = fact_slot(b->site->analysis, results[i]);
        if (type_is_complete(&known->type) && (known->type.shape.ranked || !type_is_complete(&fact->type)))
            fact->type = known->type;
        fact->contents = known->contents ? known->contents : fact->contents;
    }
}

// Outside a check, a form that came later is a fault. A step up carries it on, toward the version that has it.
static bool carries_later_form(Builder *b, const Node *node, const Node *like) {
    Analysis *analysis = b->site->analysis;
    if (!like || node->op != b->next || b->next < b->site->op || !node_fault(analysis, b->site->node, true))
        return false;
    for (size_t i = 0; i < node->outputs.count; i++)
        if (node->outputs.items[i])
            *fact_slot(analysis, node->outputs.items[i]) = *fact_of(analysis, value_at(like->outputs, i));
    return b->replacer->current.has_later_form = true;
}

// An adapter's own node that cannot be converted is named, unless one further down has been.
static const Refusal *refusal_of_part(Arena *arena, const Node *part, const Refusal *refusal) {
    if (refusal->names_need)
        return refusal;
    Refusal whole = *refusal;
    whole.words = text(arena, "it would need %s, but %s", part->op_type, refusal->words);
    whole.names_need = true;
    whole.is_circular = false;
    return new_refusal(arena, whole);
}

Values emit_version(Builder *b, const OpVersion *version, NodeSpec spec, const Node *like) {
    Value **results = NEW_ARRAY(b->arena, Value *, spec.output_count);
    Values emitted = {results, spec.output_count};
    if (++b->replacer->current.emitted > MAX_LOWERED_NODES)
        refuse(b, "it would take more than %d nodes", MAX_LOWERED_NODES);
    if (b->refusal || !version)
        return emitted;
    Node *node = draft_node(b, version, spec, like);
    const char *fault = infer_new_node(b->site->analysis, node);
    if (fault && !carries_later_form(b, node, like)) {
        refuse(b, "%s", fault);
        return emitted;
    }
    if (!like && (results[0] = folded(b, node)))
        return emitted;
    const Refusal *refusal = convert_node(b->replacer, node, results);
    if (refusal) {
        memset((void *)results, 0, spec.output_count * sizeof *results);
        refuse_with(b, like ? refusal : refusal_of_part(b->arena, node, refusal));
    }
    pass_on_facts(b, node, results);
    return emitted;
}

Values emit(Builder *b, NodeSpec spec) {
    const Operator *op =
        registry_find(b->site->analysis->registry, spec.domain ? spec.domain : ONNX_DOMAIN, spec.op_type);
    const OpVersion *newest = op ? &op->versions.items[op->versions.count - 1] : NULL;
    if (!op)
        refuse(b, "there is no operator %s", spec.op_type);
    spec.output_count = spec.output_count ? spec.output_count : 1;
    return emit_version(b, newest && newest->signature->deprecated ? newest - 1 : newest, spec, NULL);
}

void carry_on(Builder *b, const Node *node) {
    // A workaround's own node is a passing copy, and the origin has all that it has.
    if (node->graph == b->site->node->graph && node != b->site->node)
        b->replacer->current.ancestor = node;
}

Values emit_like(Builder *b, const Site *like, Values inputs) {
    carry_on(b, like->node);
    return emit_version(b, like->op, (NodeSpec){NULL, inputs, like->attributes, output_count(like)}, like->node);
}

Value *cast_to(Builder *b, Value *value, Element element) {
    const Primitives *primitives = primitives_of(b);
    if (!element)
        return refuse(b, "the element type of its operands is not known");
    if (value_element(b, value) == element)
        return value;
    // Casts from these types came late, if at all.
    Element from = value_element(b, value);
    const Operator *cast = registry_find(b->site->analysis->registry, ONNX_DOMAIN, primitives->cast);
    bool castable = version_at(cast, target_opset(b))->capabilities.supported_dtypes & ELEMENT_BIT(from);
    Value *widened = castable ? NULL : widened_constant(b, value, element);
    return widened ? widened
                   : EMIT_WITH(b, primitives->cast, ATTRS(INT_ATTR(primitives->cast_attribute, element)), value);
}

Value *emit_copy(Builder *b, Value *value) {
    const char *copy = primitives_of(b)->copy;
    const Operator *op = registry_find(b->site->analysis->registry, ONNX_DOMAIN, copy);
    // Given a node to be like, the copy is not folded away.
    Node like = {.domain = ONNX_DOMAIN, .outputs = VALUES(value)};
    return emit_version(b, &op->versions.items[op->versions.count - 1],
                        (NodeSpec){copy, VALUES(value), .output_count = 1}, &like)
        .items[0];
}
