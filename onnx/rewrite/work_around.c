// Other forms of a node that a target refuses: those for any operator, and those of its row.
#include "onnx/rewrite/building.h"
#include "onnx/rewrite/imports.h"

bool runs_on_targets(const Replacer *replacer, const Node *node) {
    Site s = site_of(replacer->r->analysis, node);
    EACH (target, replacer->targets)
        if (!target_runs(*target, &s, opset_for(replacer->r->model, node->graph, node->domain)))
            return false;
    return true;
}

bool targets_take(const Replacer *replacer, const Value *constant) {
    return all_take(replacer->targets, replacer->r->analysis, OF_CONSTANTS, constant);
}

// Every new node ends at its last operand.
static Value *without_empty_operands(Builder *b, Site *s) {
    b->edited = given_count(s->node->inputs) < input_count(s) || given_count(s->node->outputs) < output_count(s);
    return NULL;
}

static Value *without_defaults(Builder *b, Site *s) {
    EACH (attribute, s->attributes)
        if (is_default(s, attribute))
            drop_attr(b, attribute->name);
    return NULL;
}

static Value *with_defaults(Builder *b, Site *s) {
    EACH (formal, s->op->signature->attributes)
        if (formal->has_default && !has_attr(s, formal->usual.name))
            set_attr(b, formal->usual);
    return NULL;
}

static Value *in_wider_types(Builder *b, Site *s) {
    (void)s;
    emit_widened(b);
    return NULL;
}

bool try_form(Replacer *replacer, Site *s, Adapter form, Value **results) {
    Trial trial = begin_trial(&replacer->r->journal);
    Builder b = new_builder(replacer, s, results);
    start_draft(&b, s->op);
    run_adapter(&b, form);
    if (b.edited && !b.refusal && !b.stepped && (!has_output(s, 0) || !results[0]))
        emit_step(&b);
    bool is_whole = !b.refusal;
    for (size_t i = 0; i < output_count(s); i++)
        is_whole &= !has_output(s, i) || results[i];
    return end_trial(&replacer->r->journal, trial, is_whole && !refusal_in_place(replacer, s->node, results));
}

static bool try_forms(Replacer *replacer, Site *s, const Adapter *forms, Value **results) {
    for (; forms && *forms; forms++)
        if (try_form(replacer, s, *forms, results))
            return true;
    return false;
}

bool is_in_detour(const Replacer *replacer, const Refusal *refusal) {
    for (const Detour *it = replacer->current.detour; it; it = it->outer)
        if (it->refusal->lacked == refusal->lacked && same_text(it->refusal->words, refusal->words))
            return true;
    return false;
}

// The forms that add no node come first.
bool work_around(Replacer *replacer, Site *s, const Refusal *refusal, Value **results) {
    Detour detour = {refusal, replacer->current.detour};
    replacer->current.detour = &detour;
    bool is_done = try_forms(replacer, s,
                             WORKAROUNDS(as_small_constants, without_empty_operands, without_defaults, with_defaults,
                                         with_computed_inputs, with_own_constants),
                             results) ||
                   try_forms(replacer, s, s->op->row.workarounds, results) ||
                   try_forms(replacer, s, WORKAROUNDS(in_wider_types, with_wider_constants), results);
    replacer->current.detour = detour.outer;
    if (!is_done)
        memset((void *)results, 0, output_count(s) * sizeof *results);
    return is_done;
}
