// The module of the tree that computes each step.
#include "onnx/module/plan.h"

#include <inttypes.h>

// A module without weights is kept only if it has this many steps, or is an item of a list.
enum { FEWEST_STEPS = 8 };
// How far back the steps are followed that several blocks share.
enum { SHARED_DEPTH = 8 };

// Where a node's name differs from its weights' keys, the keys are right: TorchScript leaves levels out, and numbers
// the later calls of a module.
typedef struct {
    Scope *scope;
    bool is_later_call;
} Alias;

// The weight whose key tells where the step belongs. One that several nodes share tells nothing of any but a layer.
static const Weight *recorded_weight(const Plan *plan, const Step *step) {
    for (size_t i = 0; step->layer && i < step->layer->members.count; i++)
        if (plan_of(plan, step->layer->members.items[i].value)->weight)
            return plan_of(plan, step->layer->members.items[i].value)->weight;
    for (size_t i = 0; !step->node->regions && i < step->reads.count; i++)
        if (plan_of(plan, step->reads.items[i])->weight && step->reads.items[i]->uses == 1)
            return plan_of(plan, step->reads.items[i])->weight;
    return NULL;
}

static bool has_keys_at(const Plan *plan, const char *path) {
    const Scope *scope = scope_at(plan->arena, plan->root, path);
    return !scope || scope->has_recorded_key;
}

static void learn_alias(Plan *plan, Table *aliases, const char *path, Scope *home) {
    Names parts = path_parts(plan->arena, path);
    size_t length = strlen(path);
    if (!parts.count || !home->parent || has_keys_at(plan, path))
        return;
    while (parts.count > 1 && home->depth > 1 && same_text(parts.items[parts.count - 1], home->name) &&
           !has_keys_at(plan, text_copy(plan->arena, path, length - strlen(home->name) - 1))) {
        length -= strlen(home->name) + 1;
        parts.count--;
        home = home->parent;
    }
    const char *last = parts.items[parts.count - 1], *rest = last + strlen(home->name);
    bool is_later_call = starts_with(last, home->name) && *rest == '_' && list_index(rest + 1) > 0;
    TableEntry *entry = table_entry(plan->arena, aliases, path, length);
    if (!entry->value && (is_later_call || same_text(last, home->name)))
        entry->value = COPY_ARRAY(plan->arena, Alias, (&(Alias){home, is_later_call}), 1);
}

static void resolve(Plan *plan, const Table *aliases, Step *step, const char *path) {
    Scope *scope = plan->root;
    for (const char *at = path; *at; at += *at == '.') {
        size_t length = strcspn(at, ".");
        const Alias *alias = table_find(aliases, path, (size_t)(at - path) + length);
        // Only a later call of an item is named as "3_1" is.
        size_t digits = strspn(at, DIGITS);
        bool is_item_again = digits && at[digits] == '_' && digits + 1 + strspn(at + digits + 1, DIGITS) == length &&
                             !has_keys_at(plan, text_copy(plan->arena, path, (size_t)(at - path) + length));
        Scope *next = alias ? alias->scope
                            : scope_at(plan->arena, scope, text_copy(plan->arena, at, is_item_again ? digits : length));
        if (!next)
            break;
        if (alias && alias->is_later_call && !step->called_again) {
            step->called_again = next;
            step->which_call = alias;
        }
        scope = next;
        at += length;
    }
    step->scope = scope;
}

static bool reads_only_weights(const Plan *plan, const Step *step) {
    EACH (value, step->reads)
        if (!is_stored(plan, *value))
            return false;
    return true;
}

static void take_recorded_scopes(Plan *plan) {
    Table aliases = {0};
    const char **paths = NEW_ARRAY(plan->arena, const char *, plan->all.count);
    for (size_t i = 0; i < plan->all.count; i++) {
        RecordedModule recorded = recorded_module(&plan->records, plan->all.items[i]->node);
        const Weight *weight = recorded_weight(plan, plan->all.items[i]);
        paths[i] = recorded.path;
        if (recorded.path && !recorded.is_exact && weight)
            learn_alias(plan, &aliases, recorded.path, weight->owner);
    }
    for (size_t i = 0; i < plan->all.count; i++) {
        Step *step = plan->all.items[i];
        const Weight *weight = recorded_weight(plan, step);
        if (paths[i])
            resolve(plan, &aliases, step, paths[i]);
        // A name that stops short of the keys may be that of an inlined function.
        if (weight && ((!paths[i] && (step->layer || !reads_only_weights(plan, step))) ||
                       (step->layer && lies_within(weight->owner, step->scope))))
            step->scope = weight->owner;
    }
}

static Scope *scope_of_readers(const Plan *plan, const Step *step) {
    Scope *common = NULL;
    EACH (result, step->results)
        if (*result)
            EACH_READER (use, *result)
                if (plan->step_of[use->node->id])
                    common = common_ancestor(common, plan->step_of[use->node->id]->scope);
    return common;
}

// An activation that alone stands between two items of a list, where a number is missing, had that number.
static bool is_missing_item(const Plan *plan, size_t position, const Scope *previous, const Scope *following) {
    const Step *step = plan->all.items[position];
    return step->layer && !step->layer->members.count && previous && following && previous->parent &&
           previous->parent == following->parent && plan->all.items[position - 1]->scope == previous &&
           plan->all.items[position + 1]->scope == following && list_index(previous->name) >= 0 &&
           list_index(following->name) > list_index(previous->name) + 1;
}

// A step that says nothing goes with the steps around it, so that it parts no module.
static void fill_in_scopes(Plan *plan) {
    Scope **following = NEW_ARRAY(plan->arena, Scope *, plan->all.count + 1), *previous = NULL;
    for (size_t i = plan->all.count; i-- > 0;) {
        Step *step = plan->all.items[i];
        following[i] = step->scope ? step->scope : following[i + 1];
    }
    for (size_t i = 0; i < plan->all.count; i++) {
        Step *step = plan->all.items[i];
        if (step->scope)
            previous = step->scope;
        else if (is_missing_item(plan, i, previous, following[i]))
            step->scope = child_named(plan->arena, previous->parent,
                                      text(plan->arena, "%" PRId64, list_index(previous->name) + 1));
        else if (!reads_only_weights(plan, step))
            step->scope = previous && following[i] ? common_ancestor(previous, following[i]) : plan->root;
    }
    for (size_t i = plan->all.count; i-- > 0;) {
        Step *step = plan->all.items[i];
        step->scope = step->scope ? step->scope : scope_of_readers(plan, step);
        step->scope = step->scope ? step->scope : plan->root;
    }
}

void find_scopes(Plan *plan) {
    take_recorded_scopes(plan);
    fill_in_scopes(plan);
}

static Step *outermost(const Plan *plan, Step *step) {
    while (step->node->graph->owner)
        step = plan->step_of[step->node->graph->owner->id];
    return step;
}

// The steps of a subgraph are statements of the method that has its owner, which must reach their layers.
static void gather_subgraphs(Plan *plan) {
    EACH (step, plan->all)
        if ((*step)->node->graph->owner && (*step)->is_placed) {
            Step *owner = outermost(plan, *step);
            owner->scope = common_ancestor(owner->scope, (*step)->scope->parent);
        }
}

// Moves a step out of a block with all that it needs from there, or only tells whether that can be done.
static bool hoist(Plan *plan, Step *step, Scope *block, int depth, bool moves) {
    if (!lies_within(step->scope, block))
        return true;
    if (step->is_placed || step->is_loose || step->node->regions || depth > SHARED_DEPTH || step->reads.count > 3)
        return false;
    EACH (value, step->reads) {
        Step *source = plan_of(plan, *value)->step;
        if (source ? !hoist(plan, source, block, depth + 1, moves) : plan_of(plan, *value)->weight != NULL)
            return false;
    }
    step->scope = moves ? block->parent : step->scope;
    return true;
}

// The item of a list that the step is in, if that item and another both read its result.
static Scope *sharing_block(const Plan *plan, const Step *step) {
    Scope *all = common_ancestor(step->scope, scope_of_readers(plan, step));
    Scope *block = all != step->scope ? ancestor_at(step->scope, all->depth + 1) : NULL;
    bool inside = false, beside = false;
    if (!block || list_index(block->name) < 0 || !step->results.items[0])
        return NULL;
    EACH_READER (use, step->results.items[0]) {
        const Step *reader = plan->step_of[use->node->id];
        inside |= reader && lies_within(reader->scope, block);
        beside |= reader && !lies_within(reader->scope, block) && reader->scope != all;
    }
    return inside && beside ? block : NULL;
}

// An optimizer leaves work that all blocks share in the first, which then differs from the others.
static void hoist_shared_steps(Plan *plan) {
    EACH (step, plan->top) {
        Scope *block = sharing_block(plan, *step);
        if (block && hoist(plan, *step, block, 0, false))
            hoist(plan, *step, block, 0, true);
    }
}

static bool is_worth_a_class(const Scope *scope) {
    return !scope->parent || scope->holds_state || scope->has_recorded_key || scope->has_layer ||
           scope->all_steps >= FEWEST_STEPS || (list_index(scope->name) >= 0 && scope->parent->holds_state);
}

static void count_steps(Plan *plan) {
    EACH (step, plan->all) {
        bool holds_buffer = false;
        EACH (value, (*step)->reads)
            holds_buffer |= is_stored(plan, *value) && (*value)->uses == 1;
        for (Scope *scope = (*step)->scope; scope; scope = scope->parent) {
            scope->all_steps++;
            scope->has_layer |= (*step)->is_placed;
            scope->holds_state |= holds_buffer;
        }
    }
    EACH (step, plan->all)
        for (Scope *scope = (*step)->scope; scope->parent; scope = scope->parent)
            if (is_worth_a_class(scope))
                *(list_index(scope->name) < 0 ? &scope->parent->has_named_child : &scope->parent->has_numbered_child) =
                    true;
}

void settle_scopes(Plan *plan) {
    gather_subgraphs(plan);
    hoist_shared_steps(plan);
    count_steps(plan);
    EACH (each, plan->top) {
        Step *step = *each;
        while (!step->is_placed && (!is_worth_a_class(step->scope) || is_numbered(step->scope)))
            step->scope = step->scope->parent;
    }
    EACH (step, plan->all)
        if (!(*step)->is_placed)
            (*step)->scope = outermost(plan, *step)->scope;
}
