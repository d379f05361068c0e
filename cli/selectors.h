// The words that choose rules: a rule's name, or a prefix that ends at a slash.
#pragma once

#include "onnx/base/rule.h"
#include "onnx/config/json_file.h"

Names read_selectors(Json list);
// Adds those of a flag's values. A mistake is a usage error.
void add_flag_selectors(Arena *arena, Names arguments, Names *names);
// Sets `ignored` for each rule.
void choose_rules(Names select, Names ignore, bool *ignored);
