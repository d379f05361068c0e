// The built-in targets: ONNX Runtime's releases, and the files in schemas/targets. Each is read when it is asked for.
#pragma once

#include "onnx/target/target.h"

// The full name of a built-in target, or NULL. A name without a version stands for the newest.
const char *builtin_target_named(Arena *arena, const char *name);
// NULL if there is none of that name.
Target *builtin_target(Arena *arena, const char *name);
Names builtin_target_names(Arena *arena);
// Advice for an unknown name: "did you mean ...?", or the list of built-in targets.
const char *builtin_target_advice(Arena *arena, const char *name);
// A built-in target's name without its version.
const char *runtime_of(Arena *arena, const char *name);
// A target that leaves nodes to `fallback`. It has its versions, and the conditions that hold for any provider.
Target *provider_over(Target *fallback);
// Reads every built-in file as strictly as a user's. Gives the first mistake, or NULL.
const char *verify_builtin_targets(Registry *registry);
