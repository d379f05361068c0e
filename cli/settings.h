// What the flags and a configuration file ask for together. See onnxvet-config(5).
#pragma once

#include "cli/configuration.h"
#include "cli/ledger.h"
#include "onnx/target/target.h"

#define CONFIG_NAME "onnxvet.json"

typedef struct {
    Registry registry;
    Targets targets;
    bool ignored[RULE_COUNT];
    bool strict, quiet, weights;
    const char *format;
    const char *folder;   // Of the configuration file, if there is one.
    const char *baseline; // Only `check` has one.
    PathPatterns excluded;
    Overrides overrides;
} Settings;

// Ready for use once it has its arena, options and ledger.
typedef struct {
    Arena *arena;
    const Options *options;
    Ledger *ledger;
    const char *working_folder;
    Table by_folder, pattern_folders;
    Settings *plain;
    LIST(Settings *) all;
} SettingsCache;

// The settings for a model or a folder; for NULL, those of the working folder. A mistake in any file is a usage error.
Settings *settings_for(SettingsCache *cache, const char *path);
// Whether the settings of a path leave it out when a folder is searched.
bool is_excluded(SettingsCache *cache, const char *path);
// Whether a pattern fits a model, or a folder that it lies in.
bool is_among(SettingsCache *cache, PathPatterns patterns, const char *path);
void settings_free(SettingsCache *cache);
