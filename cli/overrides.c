#include "cli/overrides.h"

#include <fnmatch.h>

// A name with a bracket in it is found as it is written, too.
static bool is_named(Names patterns, const char *name) {
    EACH (pattern, patterns)
        if (name && (same_text(*pattern, name) || fnmatch(*pattern, name, 0) == 0))
            return true;
    return !patterns.count;
}

static bool is_exempt(const Exemptions *exemptions, const Finding *finding) {
    EACH (it, ((const ModelSettings *)exemptions)->at_places)
        if ((*it)->ignored[finding->rule] && is_named((*it)->nodes, finding->location.node_name) &&
            is_named((*it)->values, finding->location.value))
            return true;
    return false;
}

static void set_size(Arena *arena, Bindings *dims, Binding binding) {
    EACH (earlier, *dims)
        if (same_text(earlier->symbol, binding.symbol)) {
            *earlier = binding;
            return;
        }
    PUSH(arena, *dims, binding);
}

const ModelSettings *model_settings(SettingsCache *cache, const Settings *settings, const char *path) {
    Arena *arena = cache->arena;
    ModelSettings *own = NEW(arena, ModelSettings);
    own->exemptions.covers = is_exempt;
    memcpy(own->ignored, settings->ignored, sizeof own->ignored);
    EACH (override, settings->overrides) {
        if (override->models.count && !is_among(cache, override->models, path))
            continue;
        bool has_places = override->nodes.count || override->values.count;
        if (has_places)
            PUSH(arena, own->at_places, override);
        bool *ignored = has_places ? own->exemptions.rules : own->ignored;
        for (RuleId rule = 0; rule < RULE_COUNT; rule++)
            ignored[rule] |= override->ignored[rule];
        EACH (binding, override->dims)
            set_size(arena, &own->dims, *binding);
    }
    return own;
}
