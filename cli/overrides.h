// What a configuration says of one model in particular.
#pragma once

#include "cli/settings.h"

typedef struct {
    Exemptions exemptions; // It comes first, so that its function can reach the rest.
    LIST(const Override *) at_places;
    bool ignored[RULE_COUNT];
    Bindings dims;
} ModelSettings;

const ModelSettings *model_settings(SettingsCache *cache, const Settings *settings, const char *path);
