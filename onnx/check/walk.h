// Inference: one pass over each graph, node by node.
#pragma once

#include "onnx/check/site.h"

void infer_model(Checker *checker);
// Infers a graph's nodes from facts for its inputs; NULL `arguments` are unknown.
void infer_graph(Checker *checker, const Graph *graph, const Fact *arguments, size_t count);
