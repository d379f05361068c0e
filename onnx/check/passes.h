// The passes before inference, in the order in which they run.
#pragma once

#include "onnx/check/site.h"

void check_header(Checker *checker);
void check_functions(Checker *checker);
void check_names(Checker *checker, const Graph *graph);
void check_order(Checker *checker, const Graph *graph);
void check_tensors(Checker *checker, const Graph *graph);
void resolve_operators(Checker *checker, const Graph *graph);
void check_node_names(Checker *checker, const Graph *graph);
