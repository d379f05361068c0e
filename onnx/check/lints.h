// What is legal but wasteful. Only a model without errors is searched, since a fault leaves nodes and values unused.
#pragma once

#include "onnx/check/site.h"

void check_lints(Checker *checker);
// The lint for nodes that change nothing. check_lints calls it for each graph.
void find_redundant(Checker *checker, const Graph *graph);
