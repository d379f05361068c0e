#include "onnx/check/twins.h"
#include "onnx/rewrite/building.h"

Replacer *new_replacer(Rewriter *r, Targets targets) {
    Target *usual = release_target(r->arena, usual_release());
    Replacer replacer = {r, targets, .usual_runtime = usual, .budget = fold_budget(r->model->document)};
    return COPY_ARRAY(r->arena, Replacer, &replacer, 1);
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
    replacer->current = (Replacing){node, node, .first_value = r->model->value_count};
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
        if (!output || !result || result == output)
            continue;
        if (types_clash(&value_fact(b, output)->type, &value_fact(b, result)->type))
            refuse(b, "its output would become %s", type_text(b->arena, &value_fact(b, result)->type));
        bool is_new = is_new_result(replacer, result);
        // A target may need to see that an operand is a constant.
        bool bypasses = may_bypass || (replacer->targets.count && result->origin == FROM_INITIALIZER);
        if (!is_new && bypasses)
            replace_uses(replacer->r, output, result);
        if (!is_new)
            result = bypasses && !output->uses ? NULL : emit_copy(b, result);
        if (result && !is_new_result(replacer, result))
            refuse(b, "its output would be a constant that no node may pass on");
        else if (result)
            take_over(replacer->r, result, output);
    }
    return b->refusal;
}

// The node that writes the origin's first output is the heir, and gets the name and doc string. All get the metadata.
static void pass_on_identity(Replacer *replacer, size_t first_made) {
    const Node *origin = replacer->current.origin, *ancestor = replacer->current.ancestor;
    for (size_t i = first_made; i < replacer->made.count; i++) {
        Node *node = replacer->made.items[i];
        bool is_heir = value_at(node->outputs, 0) == value_at(origin->outputs, 0);
        node->message = is_heir ? ancestor->message : NULL;
        node->inherits_from = metadata_source(ancestor);
        if (*ancestor->name)
            node->name =
                is_heir ? ancestor->name : fresh_name_of_kind(&replacer->r->names, ancestor->name, node->op_type);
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
    if (!node->op->row.lower)
        return no_equal_form(replacer->r->arena, "onnxvet knows no standard operators that compute the same");
    Attempt attempt;
    begin(replacer, node, &attempt);
    return finish(replacer, &attempt, convert_by(replacer, node, node->op->row.lower, attempt.results), false);
}

const Refusal *replace_if_needed(Replacer *replacer, Node *node, Adapter adapter) {
    Attempt attempt;
    begin(replacer, node, &attempt);
    Site site = site_of(replacer->r->analysis, node);
    Builder b = new_builder(replacer, &site, attempt.results);
    run_adapter(&b, adapter);
    replacer->current.stays = true;
    for (size_t i = 0; i < node->outputs.count; i++)
        replacer->current.stays &= !attempt.results[i];
    return finish(replacer, &attempt, b.refusal, false);
}

bool means_the_same_at(Replacer *replacer, Node *node, const OpVersion *version) {
    if (version->operator_ != node->op->operator_)
        return false;
    Attempt attempt;
    begin(replacer, node, &attempt);
    Node older = *node;
    older.op = version < node->op ? version : node->op;
    bool same = steps_keep_node(replacer, older, version < node->op ? node->op : version, attempt.results);
    undo_trial(&replacer->r->journal, attempt.trial);
    return same;
}

// A graph's output needs its copy, so putting another in its place would gain nothing, and never end.
static bool is_needed_copy(const Node *node, const Value *output, const Value *result) {
    return is_copy(node) && result == node->inputs.items[0] && output->uses && !output->readers;
}

// An output that nothing reads needs no result.
static bool finish_pattern(Replacer *replacer, Attempt *attempt, const Refusal *refusal) {
    static const Refusal declined = {"the pattern does not apply"};
    const Node *node = replacer->current.origin;
    bool gives_any = false;
    for (size_t i = 0; i < node->outputs.count; i++) {
        const Value *output = node->outputs.items[i], *result = attempt->results[i];
        gives_any |= result != NULL;
        if (output && (result ? result == output || is_needed_copy(node, output, result) : output->uses > 0))
            refusal = &declined;
    }
    return !finish(replacer, attempt, gives_any ? refusal : &declined, true);
}

bool replace_by_pattern(Replacer *replacer, Node *node, Adapter pattern) {
    Attempt attempt;
    begin(replacer, node, &attempt);
    Site site = site_of(replacer->r->analysis, node);
    Builder b = new_builder(replacer, &site, attempt.results);
    run_adapter(&b, pattern);
    return finish_pattern(replacer, &attempt, b.refusal);
}

bool replace_by_values(Replacer *replacer, Node *node, Value *const *values) {
    Attempt attempt;
    begin(replacer, node, &attempt);
    memcpy((void *)attempt.results, (const void *)values, node->outputs.count * sizeof *values);
    return finish_pattern(replacer, &attempt, NULL);
}

static Value *without_spare_outputs(Builder *b, Site *s) {
    Value **kept = COPY_ARRAY(b->arena, Value *, s->node->outputs.items, output_count(s));
    bool drops_any = false;
    for (size_t i = 0; i < output_count(s) && s->op->row.spare_outputs >> i; i++)
        if (s->op->row.spare_outputs >> i & 1 && kept[i] && !kept[i]->uses) {
            kept[i] = NULL;
            drops_any = true;
        }
    Node like = {.domain = s->node->domain, .outputs = {kept, output_count(s)}};
    if (!drops_any || !first_result(&like))
        return NULL;
    Values outputs = emit_version(b, s->op, (NodeSpec){NULL, s->node->inputs, s->attributes, output_count(s)}, &like);
    for (size_t i = 0; i < outputs.count; i++)
        give(b, i, outputs.items[i]);
    return b->refusal ? NULL : refuse_with(b, refusal_in_place(b->replacer, s->node, b->results));
}

bool replace_without_spare_outputs(Replacer *replacer, Node *node) {
    return node->op->row.spare_outputs && !runs_on_targets(replacer, node) &&
           replace_by_pattern(replacer, node, without_spare_outputs);
}
