// What lets a module load the original model's checkpoint, and weights that were saved with release 0.1.0.
#include "onnx/module/method.h"

#include "onnx/module/module.h"
#include "onnx/python/wrap.h"

static void list_weights(Arena *arena, const Scope *scope, WeightList *all) {
    EACH (slot, scope->used)
        if (slot->child)
            list_weights(arena, slot->child, all);
        else
            PUSH(arena, *all, slot->weight);
}

WeightList all_weights(Arena *arena, const Scope *scope) {
    WeightList all = {0};
    list_weights(arena, scope, &all);
    return all;
}

const char *first_key_of(Module *m, const Weight *weight) {
    return m->plan.prepared.first.was_written && weight->first_key
               ? text(m->arena, "%s%s", weight->first_key, weight->is_transposed ? ".T" : "")
               : NULL;
}

const char *all_first_keys(Module *m) {
    const FirstNames *first = &m->plan.prepared.first;
    Buffer out = {.arena = m->arena};
    Table listed = {0};
    EACH (key, first->possible_keys)
        if (table_mark(m->arena, &listed, *key, strlen(*key)))
            append(&out, "%s%s", out.length ? " " : "", *key);
    return first->was_written ? out.data : NULL;
}

// Whether weights that were saved with release 0.1.0 have other keys than the module.
static bool had_other_keys(Module *m, WeightList weights) {
    const FirstNames *first = &m->plan.prepared.first;
    bool differ = first->keys.count != weights.count;
    EACH (weight, weights)
        differ |= !(*weight)->first_key || !same_text((*weight)->first_key, weight_key(m->arena, *weight));
    return first->was_written && first->keys.count && differ;
}

// What the exporter computed is in no checkpoint of the original, and what simplifying did is in none of 0.1.0.
static bool may_be_missing(const Module *m, const Weight *weight) {
    const FirstNames *first = &m->plan.prepared.first;
    bool has_original = m->plan.records.is_from_pytorch || m->plan.root->has_recorded_key;
    return table_get(&m->plan.records.unsaved, weight_key(m->arena, weight)) ||
           (has_original && !weight->trains && !weight->is_recorded) || (first->was_written && !weight->first_key);
}

// Each by its name alone, unless a weight that must be there has that name too.
static Names constant_names(Module *m, WeightList weights) {
    Table needed = {0}, listed = {0};
    Names names = {0};
    EACH (weight, weights)
        if (!may_be_missing(m, *weight))
            table_mark(m->arena, &needed, (*weight)->name, strlen((*weight)->name));
    EACH (weight, weights) {
        const char *entry = table_get(&needed, (*weight)->name) ? weight_key(m->arena, *weight) : (*weight)->name;
        if (may_be_missing(m, *weight) && table_mark(m->arena, &listed, entry, strlen(entry)))
            PUSH(m->arena, names, text(m->arena, "\"%s\"", entry));
    }
    return names;
}

// Whether the module that a node came from has the weight under a key of its own. Without a listing, that is known only
// of a layer.
static bool has_alias(Module *m, const Node *node, const Weight *weight, const char *path, const char *key) {
    const Step *step = m->plan.step_of[node->id];
    if (m->plan.records.has_listing)
        return table_get(&m->plan.records.lost, key) != NULL;
    const char *dot = strrchr(path, '.');
    return step && step->is_placed && *path && !is_same_module(weight->owner->name, dot ? dot + 1 : path) &&
           !starts_with(weight->owner->path, path);
}

// A checkpoint has a tied weight under the key of each module that shares it, and the file under one of them.
static Names tied_keys(Module *m, WeightList weights) {
    Names entries = {0};
    Table keys = {0};
    EACH (weight, weights)
        *table_slot(m->arena, &keys, weight_key(m->arena, *weight)) = (void *)*weight;
    EACH (weight, weights)
        for (const Use *use = (*weight)->value->readers; use && (*weight)->value->uses > 1; use = use->next) {
            const char *path = recorded_module(&m->plan.records, use->node).path;
            const char *key = path ? text(m->arena, "%s%s%s", path, *path ? "." : "", (*weight)->name) : NULL;
            if (key && has_alias(m, use->node, *weight, path, key) && table_mark(m->arena, &keys, key, strlen(key)))
                PUSH(m->arena, entries, text(m->arena, "\"%s\": \"%s\"", key, weight_key(m->arena, *weight)));
        }
    return entries;
}

static const char renaming[] =
    "    if state.keys() - own.keys() and not any(\".\" in key for key in state):  # Saved with onnxvet 0.1.\n"
    "        sources = safe_open(WEIGHTS, \"pt\").metadata() or {}\n"
    "        old = {key: state.pop(key) for key in sources.get(\"" FIRST_KEYS_KEY "\", \"\").split() if key in state}\n"
    "        for key, like in own.items():\n"
    "            name, _, transposed = sources.get(f\"" FIRST_KEY_PREFIX "{key}\", \"\").partition(\".\")\n"
    "            if name in old:\n"
    "                state[key] = (old[name].T if transposed else old[name]).flatten().clone().view(like.shape)\n";

static const char untying[] = "    for alias, key in TIED.items():\n"
                              "        if (tensor := state.pop(prefix + alias, None)) is not None:\n"
                              "            torch.testing.assert_close(state.setdefault(prefix + key, tensor), tensor, "
                              "msg=f\"{alias} is not {key}\")\n";

static const char completing[] =
    "    if missing := [key for key in own if CONSTANTS & {key, key.split(\".\")[-1]} and prefix + key not in state]:\n"
    "        state |= {prefix + key: tensor for key, tensor in load_file(WEIGHTS).items() if key in missing}\n";

const char *checkpoint_adapter(Module *m) {
    WeightList weights = all_weights(m->arena, m->plan.root);
    Names constants = constant_names(m, weights), tied = tied_keys(m, weights);
    bool renames = had_other_keys(m, weights);
    if (!renames && !constants.count && !tied.count)
        return "";
    Buffer out = {.arena = m->arena};
    append_string(&out, constants.count || tied.count ? "\n\n" : "");
    if (constants.count) {
        append_string(&out, "# A checkpoint may lack these, which were computed from the original model.\n");
        append_wrapped(&out, 0, text(m->arena, "CONSTANTS = {%s}", joined(m->arena, constants, ", ")));
    }
    if (tied.count)
        append_wrapped(&out, 0, text(m->arena, "TIED = {%s}", joined(m->arena, tied, ", ")));
    append(&out,
           "\n\ndef " ADAPTER
           "(model: nn.Module, state: dict[str, Tensor], prefix: str, *_: object) -> None:\n%s%s%s%s",
           renames || constants.count ? "    own = model.state_dict()\n" : "", renames ? renaming : "",
           tied.count ? untying : "", constants.count ? completing : "");
    return out.data;
}
