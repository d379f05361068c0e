// The nodes that are modules of torch.nn, and their places in the tree.
#include "onnx/module/plan.h"

// A module with more steps than these beside a layer is taken to hold the layer, and not to be it.
enum { STEPS_BESIDE_LAYER = 3 };

void add_argument(TorchLayer *layer, const char *name, const char *value, const char *usual) {
    PUSH(layer->call->arena, layer->arguments, (Argument){name, value, usual});
}

static bool can_hold(const TorchLayer *layer, const Value *value) {
    if (!value || !is_stored(layer->plan, value) || value->is_sparse || !tensor_count(value->tensor))
        return false;
    EACH (member, layer->members)
        if (member->value == value)
            return false;
    return element_is_float(value->tensor->element) && value->tensor->element == output_element(layer->call->site, 0);
}

bool add_parameter(TorchLayer *layer, Member member) {
    if (!can_hold(layer, member.value) || !nature_of(layer->plan, member.value).is_learned)
        return false;
    // A weight that has its key keeps its layout, so that the original checkpoint fits.
    bool changes = member.is_transposed || (member.is_flattened && member.value->tensor->dims.count != 1);
    if (changes && plan_of(layer->plan, member.value)->weight)
        return false;
    PUSH(layer->call->arena, layer->members, member);
    return true;
}

bool add_buffer(TorchLayer *layer, const char *role, const Value *value) {
    if (!can_hold(layer, value))
        return false;
    PUSH(layer->call->arena, layer->members, (Member){role, value, .is_buffer = true});
    return true;
}

bool has_recorded_module(const TorchLayer *layer) {
    return recorded_module((Records *)&layer->plan->records, layer->call->site->node).path != NULL;
}

bool layer_like_call(TorchLayer *layer, Site *s) {
    const char *expression = layer->call->expression, *operand = strstr(expression, "(x0");
    const char *class_name = layer->call->equivalent;
    if (!operand || !class_name || !starts_with(class_name, "torch.nn.") || given_count(s->node->outputs) != 1 ||
        strspn(expression, WORD_CHARACTERS ".") != (size_t)(operand - expression) || layer->call->sizes.count)
        return false;
    const char *rest = operand + strlen("(x0");
    // Only numbers and tuples of them may follow.
    if (!strchr(",)", *rest) || !ends_with(rest, ")") || strstr(rest, ").") || strstr(rest, ") ") ||
        strstr(rest, " x") || strstr(rest, "=x"))
        return false;
    rest += strspn(rest, ", ");
    layer->class_name = class_name + strlen("torch.nn.");
    layer->fixed_arguments = text_copy(layer->call->arena, rest, strlen(rest) - 1);
    return true;
}

Scope *recorded_home(const Plan *plan, const TorchLayer *layer) {
    EACH (member, layer->members) {
        const Weight *weight = plan_of(plan, member->value)->weight;
        if (weight && weight->is_recorded)
            return weight->owner;
    }
    return NULL;
}

// Whether the module that has the members' keys is this layer and no more.
static bool keys_suit(const Plan *plan, const TorchLayer *layer) {
    const Scope *home = recorded_home(plan, layer);
    size_t recorded = 0;
    EACH (member, layer->members) {
        const Weight *weight = plan_of(plan, member->value)->weight;
        if (weight && (weight->owner != home || !same_text(weight->name, member->role)))
            return false;
        recorded += weight != NULL;
    }
    return !home || (home->parent && !home->child_count && home->weight_count == recorded);
}

static bool same_layer(const TorchLayer *a, const TorchLayer *b) {
    bool same = same_text(a->class_name, b->class_name) && a->mode == b->mode && a->members.count == b->members.count &&
                a->arguments.count == b->arguments.count && same_text(a->fixed_arguments, b->fixed_arguments);
    for (size_t i = 0; same && i < a->members.count; i++)
        same = a->members.items[i].value == b->members.items[i].value &&
               a->members.items[i].is_transposed == b->members.items[i].is_transposed;
    for (size_t i = 0; same && i < a->arguments.count; i++)
        same = same_text(a->arguments.items[i].value, b->arguments.items[i].value);
    return same;
}

// A weight lies in one layer, which any number of nodes may call.
static bool claim_members(Plan *plan, TorchLayer *layer) {
    EACH (member, layer->members) {
        const TorchLayer *earlier = plan_of(plan, member->value)->layer;
        if (earlier && !same_layer(earlier, layer))
            return false;
    }
    EACH (member, layer->members)
        plan_of(plan, member->value)->layer = layer;
    return true;
}

TorchLayer *layer_of(Plan *plan, Step *step, Site *s) {
    TorchLayer layer = {&step->call, plan, .fixed_arguments = "", .operand = "x0"};
    if (!s->op->row.layer || s->op->has_users_call || is_faulty(s) || !s->op->row.layer(&layer, s) ||
        step->call.refused)
        return NULL;
    step->is_loose = !keys_suit(plan, &layer);
    TorchLayer *kept = COPY_ARRAY(plan->arena, TorchLayer, &layer, 1);
    if ((step->is_loose && !layer.function) || !claim_members(plan, kept)) {
        step->is_loose = false;
        return NULL;
    }
    return kept;
}

static void make_layer(Plan *plan, Step *step, Scope *scope) {
    step->scope = scope;
    if (scope->layer)
        return;
    scope->kind = SCOPE_LAYER;
    scope->layer = step->layer;
    EACH (member, step->layer->members)
        place_member(plan, member, scope, member->role);
    for (Scope *outer = scope; outer && (step->layer->mode || step->layer->members.count); outer = outer->parent)
        outer->holds_state = true;
}

// Beside a bias called in_proj_bias, a weight was called in_proj_weight.
static void place_loose_members(Plan *plan, const Step *step) {
    const char *stem = "";
    EACH (member, step->layer->members) {
        const Weight *weight = plan_of(plan, member->value)->weight;
        if (weight && weight->is_recorded && ends_with(weight->name, member->role))
            stem = text_copy(plan->arena, weight->name, strlen(weight->name) - strlen(member->role));
    }
    Scope *home = recorded_home(plan, step->layer);
    home = home->kind == SCOPE_LAYER ? home->parent : home;
    EACH (member, step->layer->members)
        place_member(plan, member, home,
                     free_name(plan->arena, home, text(plan->arena, "%s%s", stem, member->role), false));
}

static bool is_whole_scope(const Plan *plan, const Step *step) {
    const Scope *scope = step->scope;
    const TorchLayer *layer = step->layer;
    if (scope->layer)
        return same_layer(scope->layer, layer);
    if (!scope->parent || scope->child_count || scope->weight_count)
        return false;
    if (layer->members.count && layer->members.items[0].value->tensor->dims.count == 1 && names_its_weights(plan))
        return false;
    if (layer->members.count)
        return scope->own_layers == 1 && scope->own_steps <= 1 + STEPS_BESIDE_LAYER;
    // An activation is a module only where it keeps the place of the items that follow.
    return layer->mode ? scope->own_steps == scope->own_layers
                       : scope->own_steps == scope->own_activations && list_index(scope->name) >= 0;
}

static Scope *earlier_home(const Plan *plan, const TorchLayer *layer) {
    const Weight *weight = layer->members.count ? plan_of(plan, layer->members.items[0].value)->weight : NULL;
    return weight ? weight->owner : NULL;
}

// An optimizer may have moved the bias away from its product.
static bool joins_recorded_bias(const Step *step) {
    const Scope *scope = step->scope;
    return step->layer->function && step->layer->members.count == 1 && scope->parent && !scope->layer &&
           scope->own_layers == 1 && !scope->child_count && scope->weight_count == 1 &&
           table_get(&scope->attributes, "bias") && !step->node->graph->owner;
}

static void place_unrecorded(Plan *plan, Step *step) {
    Scope *home = earlier_home(plan, step->layer);
    if (home && !home->layer)
        step->is_loose = true;
    else if (home || is_whole_scope(plan, step))
        make_layer(plan, step, home ? home : step->scope);
    else if (joins_recorded_bias(step)) {
        step->is_loose = true;
        place_member(plan, step->layer->members.items, step->scope, "weight");
    } else if (step->layer->members.count || step->layer->mode) {
        Scope *owner = step->scope->layer ? step->scope->parent : step->scope;
        const char *name = free_name(plan->arena, owner, step->layer->stem, owner->own_layers > 1);
        make_layer(plan, step, child_named(plan->arena, owner, name));
    } else
        step->layer = NULL;
}

static bool has_state(const Step *step) {
    return step->layer && !step->is_loose && (step->layer->members.count || step->layer->mode);
}

// A layer computes nothing but itself.
static void lift_out_of_layers(Plan *plan) {
    EACH (each, plan->all) {
        Step *step = *each;
        for (Scope *scope = step->scope; scope && !step->is_placed; scope = scope->parent)
            if (scope->layer)
                step->scope = scope->parent;
    }
}

static void count_step(const Step *step) {
    Scope *scope = step->scope;
    scope->own_steps++;
    scope->own_layers += has_state(step);
    if (!step->layer || step->layer->members.count || step->layer->mode)
        return;
    scope->first_activation = scope->first_activation ? scope->first_activation : step->layer;
    scope->own_activations += same_layer(scope->first_activation, step->layer);
}

void place_layers(Plan *plan) {
    EACH (step, plan->all) {
        Scope *home = has_state(*step) ? recorded_home(plan, (*step)->layer) : NULL;
        if (home)
            make_layer(plan, *step, home);
        (*step)->is_placed = home != NULL;
    }
    lift_out_of_layers(plan);
    EACH (step, plan->all) {
        if ((*step)->is_loose)
            place_loose_members(plan, *step);
        if (!(*step)->is_placed)
            count_step(*step);
    }
    EACH (step, plan->all)
        if ((*step)->layer && !(*step)->is_loose && !(*step)->is_placed) {
            place_unrecorded(plan, *step);
            (*step)->is_placed = (*step)->layer && !(*step)->is_loose;
        }
    lift_out_of_layers(plan);
}
