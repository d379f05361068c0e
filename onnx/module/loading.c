// What lets a module load the original model's checkpoint, and weights that were saved with release 0.1.0.
#include "onnx/module/method.h"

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

static const char *with_underscores(Arena *arena, const char *key) {
    char *copy = (char *)text(arena, "%s", key);
    for (char *dot = copy; (dot = strchr(dot, '.'));)
        *dot = '_';
    return copy;
}

typedef struct {
    bool has_other_keys; // Release 0.1.0 saved weights that the module does not have under their keys.
    Names renamed;       // Entries of a dict, for those whose old key does not follow from the new.
    Names constants;     // The keys that one of the two checkpoints lacks.
} Differences;

static Differences find_differences(Module *m) {
    Arena *arena = m->arena;
    const FirstNames *first = &m->plan.prepared.first;
    WeightList weights = all_weights(arena, m->plan.root);
    Table old_keys = {0};
    for (size_t i = 0; i < first->keys.count && first->was_written; i++)
        table_mark(arena, &old_keys, first->keys.entries[i].value, strlen(first->keys.entries[i].value));
    Differences found = {old_keys.count && old_keys.count != weights.count};
    EACH (each, weights) {
        const Weight *weight = *each;
        const char *key = weight_key(arena, weight), *derived = with_underscores(arena, key);
        const char *old = !old_keys.count                 ? derived
                          : weight->first_key             ? weight->first_key
                          : table_get(&old_keys, derived) ? ""
                                                          : derived;
        found.has_other_keys |= old_keys.count && (!weight->first_key || !same_text(old, key));
        if (old_keys.count && (!same_text(old, derived) || weight->is_transposed))
            PUSH(arena, found.renamed, text(arena, "\"%s\": \"%s%s\"", key, old, weight->is_transposed ? ".T" : ""));
        bool has_original = m->plan.records.is_from_pytorch || m->plan.root->has_recorded_key;
        if ((has_original && !weight->trains && !weight->is_recorded) || (old_keys.count && !weight->first_key))
            PUSH(arena, found.constants, text(arena, "\"%s\"", key));
    }
    return found;
}

static void append_renaming(Buffer *out, bool has_table) {
    append_string(
        out, "    own = model.state_dict()\n"
             "    if state.keys() - own.keys() and not any(\".\" in key for key in state):  # Saved with onnxvet 0.1.\n"
             "        old = {key: state.pop(key) for key in list(state)}\n");
    if (has_table)
        append_string(out,
                      "        old |= {f\"{key}.T\": tensor.T for key, tensor in old.items() if tensor.dim() == 2}\n");
    append(out,
           "        for key, like in own.items():\n"
           "            if (name := %s) in old:\n"
           "                state[key] = old[name].flatten().clone().view(like.shape)\n",
           has_table ? "OLD_KEYS.get(key, key.replace(\".\", \"_\"))" : "key.replace(\".\", \"_\")");
}

const char *checkpoint_adapter(Module *m) {
    Differences differences = find_differences(m);
    if (!differences.has_other_keys && !differences.constants.count)
        return "";
    Buffer out = {.arena = m->arena};
    append_string(&out, "\n\ndef " ADAPTER
                        "(model: nn.Module, state: dict[str, Tensor], prefix: str, *_: object) -> None:\n");
    if (differences.has_other_keys)
        append_renaming(&out, differences.renamed.count);
    if (differences.constants.count)
        append_string(&out, "    if missing := [key for key in CONSTANTS if prefix + key not in state]:  # The "
                            "exporter computed these.\n"
                            "        stored = load_file(WEIGHTS)\n"
                            "        state.update({prefix + key: stored[key] for key in missing})\n");
    if (differences.constants.count || differences.renamed.count)
        append_string(&out, "\n\n");
    if (differences.constants.count)
        append_wrapped(&out, 0, text(m->arena, "CONSTANTS = [%s]", joined(m->arena, differences.constants, ", ")));
    if (differences.renamed.count)
        append_wrapped(&out, 0, text(m->arena, "OLD_KEYS = {%s}", joined(m->arena, differences.renamed, ", ")));
    return out.data;
}
