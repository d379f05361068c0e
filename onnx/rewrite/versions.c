// Taking one node to the opset that its graph imports: version by version if that works, and else by its lowering.
#include "onnx/check/infer.h"
#include "onnx/rewrite/building.h"
#include "onnx/rewrite/imports.h"
#include "onnx/target/kernels.h"

static int64_t opset_of(const Site *s) {
    return opset_for(s->analysis->model, s->node->graph, s->node->domain);
}

void run_adapter(Builder *b, Adapter adapter) {
    if (b->site->has_open_attribute) {
        refuse(b, "an attribute of it comes from the function's caller");
        return;
    }
    Region *region = b->replacer->current.region;
    Value *first = adapter(b, b->site);
    b->replacer->current.region = region;
    if (first)
        give(b, 0, first);
}

bool needs_output(const Builder *b, size_t index) {
    const Node *node = b->site->node;
    return has_output(b->site, index) && (node != b->replacer->current.origin || node->outputs.items[index]->uses);
}

static const Refusal *outcome_of(Builder *b) {
    for (size_t i = 0; i < output_count(b->site); i++)
        if (needs_output(b, i) && !b->results[i])
            refuse(b, "there is no older form of its output '%s'", formal_at(b->site->op->signature->outputs, i)->name);
    return b->refusal;
}

const Refusal *convert_by(Replacer *replacer, Node *node, Adapter adapter, Value **results) {
    Site s = site_of(replacer->r->analysis, node);
    Builder b = new_builder(replacer, &s, results);
    run_adapter(&b, adapter);
    return outcome_of(&b);
}

// A function's input that some calls give in one type and some in another has no known type.
static bool has_varying_types(const Node *node, const Site *s) {
    for (size_t i = 0; node->graph->function && i < input_count(s); i++)
        if (has_input(s, i) && !type_is_complete(&input_fact(s, i)->type))
            return true;
    return false;
}

static const Refusal *refusal_of_targets(Replacer *replacer, const Site *s) {
    EACH (target, replacer->targets) {
        TargetFault fault = node_refusal(*target, s, opset_of(s), !replacer->is_lenient);
        if (!fault.message)
            continue;
        replacer->missing_kernels++;
        replacer->met_warning |= fault.is_mild;
        RefusalKind kind = fault.rule == RULE_TARGET_TYPE ? TARGET_LACKS_TYPE : TARGET_LACKS_OPERATOR;
        return new_refusal(s->arena, (Refusal){fault.message, kind, s->op->operator_, .advice = fault.advice});
    }
    return NULL;
}

// `maker`, with those outputs of `old` that its unread results will become.
static Node in_place_of(Arena *arena, const Node *maker, const Node *old, Value *const *results) {
    Node placed = *maker;
    Value **outputs = COPY_ARRAY(arena, Value *, maker->outputs.items, maker->outputs.count);
    for (size_t i = 0; i < old->outputs.count; i++)
        for (size_t j = 0; old->outputs.items[i] && results[i] && j < maker->outputs.count; j++)
            if (outputs[j] == results[i] && !outputs[j]->uses)
                outputs[j] = old->outputs.items[i];
    placed.outputs.items = outputs;
    return placed;
}

const Refusal *refusal_in_place(Replacer *replacer, const Node *old, Value *const *results) {
    const Refusal *refusal = NULL;
    for (size_t i = 0; i < old->outputs.count && replacer->targets.count && !refusal; i++) {
        const Value *output = old->outputs.items[i];
        if (!output || !output->uses || !results[i] || !is_new_result(replacer, results[i]))
            continue;
        Node placed = in_place_of(replacer->r->arena, results[i]->producer, old, results);
        Site s = site_of(replacer->r->analysis, &placed);
        refusal = refusal_of_targets(replacer, &s);
    }
    return refusal;
}

// ONNX Runtime loads some operators of float16 at one opset and not at the next, though their version is the same.
static bool trips_runtime(const Replacer *replacer, const Site *s) {
    if (replacer->targets.count || input_element(s, 0) != ELEMENT_FLOAT16)
        return false;
    Target *runtime = replacer->usual_runtime;
    const Kernel *exception = exception_for(runtime, s, (KernelQuery){runtime->release, opset_of(s)});
    return exception && !exception->attribute;
}

static void insert_accepted(Replacer *replacer, Node *node) {
    Rewriter *r = replacer->r;
    Replacing *current = &replacer->current;
    import_for(r, node->graph, node->domain);
    insert_node(r, node, current->region ? (Position){current->region->graph} : position_of(current->origin));
    APPEND(&r->journal, r->arena, replacer->made, node);
}

// `s` is the node at the version that the opset has.
static const Refusal *accept(Replacer *replacer, Node *node, Site *s, Value **results) {
    Builder b = new_builder(replacer, s, results);
    bool goes_down = s->op < node->op, with_rule = goes_down || replacer->current.has_later_form;
    const char *fault = s->op != node->op || with_rule ? node_fault(s->analysis, s->node, with_rule) : NULL;
    if (fault)
        return emit_widened(&b) ? NULL : no_equal_form(s->arena, fault);
    const Refusal *refusal = refusal_of_targets(replacer, s);
    if (refusal && is_in_detour(replacer, refusal))
        return new_refusal(s->arena, (Refusal){refusal->words, refusal->kind, refusal->lacked, .is_circular = true});
    if (refusal)
        return work_around(replacer, s, refusal, results) ? NULL : refusal;
    if (trips_runtime(replacer, s) && emit_widened(&b))
        return NULL;
    if ((goes_down || replacer->targets.count) && !replacer->trusts_calls && has_varying_types(node, s))
        return no_equal_form(s->arena, "the types of its inputs differ between the function's calls");
    for (size_t i = 0; i < output_count(s); i++)
        results[i] = node->outputs.items[i];
    SET(&replacer->r->journal, node->op, s->op);
    if (node == replacer->current.origin)
        replacer->current.stays = true;
    else
        insert_accepted(replacer, node);
    return NULL;
}

// Tells whether the step to `next` replaced the node, or refused it. If not, the node is the same there.
static bool take_step(Builder *b, const OpVersion *next) {
    Site *s = b->site;
    Adapter adapter = s->op < next ? next->row.up : s->op->row.down;
    bool unchanged = carries_unchanged(s, next);
    if (!adapter && unchanged)
        return false;
    start_draft(b, next);
    if (adapter)
        run_adapter(b, adapter);
    bool is_drafted = !b->refusal && !b->stepped && (!has_output(s, 0) || !b->results[0]);
    for (size_t i = 0; i < output_count(s); i++)
        b->edited |= b->results[i] != NULL;
    if (is_drafted && (b->edited || !unchanged))
        emit_step(b);
    return !is_drafted || b->stepped;
}

static const Refusal *convert_by_steps(Replacer *replacer, Node *node, const OpVersion *goal, Value **results) {
    Node current = *node;
    Site s = site_of(replacer->r->analysis, &current);
    while (current.op != goal) {
        const OpVersion *next = current.op < goal ? current.op + 1 : current.op - 1;
        Builder b = new_builder(replacer, &s, results);
        if (take_step(&b, next))
            return outcome_of(&b);
        current.op = next;
        s = site_of(s.analysis, &current);
    }
    if (goal->signature->deprecated)
        return no_equal_form(s.arena, text(s.arena, "it is deprecated from opset %d", goal->signature->since));
    return accept(replacer, node, &s, results);
}

bool steps_keep_node(Replacer *replacer, Node node, const OpVersion *goal, Value **results) {
    for (; node.op < goal; node.op++) {
        Site s = site_of(replacer->r->analysis, &node);
        Builder b = new_builder(replacer, &s, results);
        if (take_step(&b, node.op + 1))
            return false;
    }
    return true;
}

static const Refusal *try_steps(Replacer *replacer, Node *node, Value **results) {
    Rewriter *r = replacer->r;
    const Operator *op = node->op->operator_;
    const OpVersion *goal = version_at(op, opset_for(r->model, node->graph, op->domain));
    if (!goal)
        return no_equal_form(r->arena, text(r->arena, "it came with opset %d", op->versions.items[0].signature->since));
    // A step may lead up to a deprecated version, and replace the node there; none leads down to one.
    if (goal->signature->deprecated && goal < node->op)
        return no_equal_form(r->arena, text(r->arena, "its form of opset %d is deprecated", goal->signature->since));
    Trial trial = begin_trial(&r->journal);
    const Refusal *refusal = convert_by_steps(replacer, node, goal, results);
    // A step's new node had no readers when it was judged.
    if (!refusal && node == replacer->current.origin && !replacer->current.stays)
        refusal = refusal_in_place(replacer, node, results);
    end_trial(&r->journal, trial, !refusal);
    return refusal;
}

static const Refusal *try_lowering(Replacer *replacer, Node *node, Value **results) {
    Trial trial = begin_trial(&replacer->r->journal);
    const Refusal *refusal = convert_by(replacer, node, node->op->row.lower, results);
    refusal = refusal ? refusal : refusal_in_place(replacer, node, results);
    end_trial(&replacer->r->journal, trial, !refusal);
    return refusal;
}

// A lowering explains its failure by what older opsets lack, which is not the cause where a target refused the node.
static const Refusal *reason_to_tell(const Replacer *replacer, const Refusal *of_steps, const Refusal *of_lowering) {
    if (of_steps->kind == NO_EQUAL_FORM)
        return of_lowering;
    bool lacks_another = of_lowering->kind != NO_EQUAL_FORM &&
                         (of_lowering->lacked != of_steps->lacked || of_lowering->kind != of_steps->kind);
    if (replacer->current.depth > 1 || of_steps->kind == TARGET_LACKS_TYPE || !lacks_another)
        return of_steps;
    Refusal both = *of_steps;
    both.words = text(replacer->r->arena, "%s; written in other operators, %s", of_steps->words, of_lowering->words);
    return new_refusal(replacer->r->arena, both);
}

const Refusal *convert_node(Replacer *replacer, Node *node, Value **results) {
    if (replacer->current.depth == MAX_LOWERING_DEPTH)
        return no_equal_form(replacer->r->arena, "its older forms are defined by one another");
    replacer->current.depth++;
    const Refusal *refusal = try_steps(replacer, node, results);
    if (refusal && !refusal->is_circular && node->op->row.lower) {
        const Refusal *of_lowering = try_lowering(replacer, node, results);
        refusal = of_lowering ? reason_to_tell(replacer, refusal, of_lowering) : NULL;
    }
    if (refusal && !refusal->is_circular && replacer->targets.count) {
        Site s = site_of(replacer->r->analysis, node);
        refusal = try_form(replacer, &s, as_constants, results) ? NULL : refusal;
    }
    replacer->current.depth--;
    return refusal;
}
