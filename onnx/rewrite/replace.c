#include "onnx/rewrite/building.h"

Replacer *new_replacer(Rewriter *r, Targets targets) {
    Target *newest = builtin_target(r->arena, releases.items[releases.count - 1].name);
    return COPY_ARRAY(r->arena, Replacer, (&(Replacer){r, targets, .newest_runtime = newest}), 1);
}

// One attempt at a node.
typedef struct {
    Trial trial;
    size_t first_made;
    Value **results;
    Value *few[4];
} Attempt;

static void begin(Replacer *replacer, Node *node, Attempt *attempt) {
    Rewriter *r = replacer->r;
    replacer->current = (Replacing){node, .first_value = r->model->value_count};
    *attempt = (Attempt){begin_trial(&r->journal), replacer->made.count};
    attempt->results =
        node->outputs.count <= COUNT(attempt->few) ? attempt->few : NEW_ARRAY(r->arena, Value *, node->outputs.count);
}

// A result that stands for two outputs has become the first of them by the time of the second.
static Value *as_it_is_now(Value *result) {
    return result && result->is_erased && result->producer ? result->producer->outputs.items[result->position] : result;
}

// Has the new nodes write the old node's own outputs, so that those keep their names, declarations and readers.
// For a result that was there before, the readers go to it if `may_bypass`; else, or for a graph's output, a copy does.
static const Refusal *hand_over_outputs(Replacer *replacer, Value *const *results, bool may_bypass) {
    Node *origin = replacer->current.origin;
    Site site = site_of(replacer->r->analysis, origin);
    Builder builder = {site.arena, replacer, &site}, *b = &builder;
    for (size_t i = 0; i < origin->outputs.count && !b->refusal; i++) {
        Value *output = origin->outputs.items[i], *result = as_it_is_now(results[i]);
        if (!output || result == output)
            continue;
        if (types_clash(&value_fact(b, output)->type, &value_fact(b, result)->type))
            refuse(b, "its output would become %s", type_text(b->arena, &value_fact(b, result)->type));
        bool is_new = is_new_result(replacer, result);
        if (!is_new && may_bypass)
            replace_uses(replacer->r, output, result);
        if (!is_new)
            result = may_bypass && !output->uses ? NULL : emit_copy(b, result);
        if (result)
            take_over(replacer->r, result, output);
    }
    return b->refusal;
}

// The node that writes the origin's first output is its heir, and gets its name and doc string. All get its metadata.
static void pass_on_identity(Replacer *replacer, size_t first_made) {
    const Node *origin = replacer->current.origin;
    for (size_t i = first_made; i < replacer->made.count; i++) {
        Node *node = replacer->made.items[i];
        bool is_heir = value_at(node->outputs, 0) == value_at(origin->outputs, 0);
        node->message = is_heir ? origin->message : NULL;
        node->inherits_from = metadata_source(origin);
        if (*origin->name)
            node->name = is_heir ? origin->name : fresh_name_of_kind(&replacer->r->names, origin->name, node->op_type);
    }
}

static const Refusal *finish(Replacer *replacer, Attempt *attempt, const Refusal *refusal, bool may_bypass) {
    Rewriter *r = replacer->r;
    if (!refusal && !replacer->current.stays)
        refusal = hand_over_outputs(replacer, attempt->results, may_bypass);
    if (refusal) {
        undo_trial(&r->journal, attempt->trial);
        return refusal;
    }
    pass_on_identity(replacer, attempt->first_made);
    if (!replacer->current.stays)
        erase_node(r, replacer->current.origin);
    keep_trial(&r->journal);
    return NULL;
}

const Refusal *bring_to_opset(Replacer *replacer, Node *node, const OpVersion *version) {
    Attempt attempt;
    begin(replacer, node, &attempt);
    SET(&replacer->r->journal, node->op, version);
    return finish(replacer, &attempt, convert_node(replacer, node, attempt.results), false);
}

const Refusal *replace_by_lowering(Replacer *replacer, Node *node) {
    Attempt attempt;
    begin(replacer, node, &attempt);
    return finish(replacer, &attempt, convert_by(replacer, node, node->op->row.lower, attempt.results), false);
}

// A graph's output needs its copy, so putting another in its place would gain nothing, and never end.
static bool is_needed_copy(const Builder *b) {
    const Node *node = b->site->node;
    return same_text(node->op_type, primitives_of(b)->copy) && same_text(node->domain, ONNX_DOMAIN) &&
           b->results[0] == node->inputs.items[0] && node->outputs.items[0]->uses && !node->outputs.items[0]->readers;
}

bool replace_by_pattern(Replacer *replacer, Node *node, Adapter pattern) {
    static const Refusal declined = {"the pattern does not apply"};
    Attempt attempt;
    begin(replacer, node, &attempt);
    Site site = site_of(replacer->r->analysis, node);
    Builder b = new_builder(replacer, &site, attempt.results);
    run_adapter(&b, pattern);
    for (size_t i = 0; i < output_count(&site); i++)
        if (has_output(&site, i) && (!b.results[i] || b.results[i] == node->outputs.items[i] || is_needed_copy(&b)))
            refuse_with(&b, &declined);
    return !finish(replacer, &attempt, b.refusal, true);
}
