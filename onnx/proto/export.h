// From new and changed parts of the graph to stored messages. All that they need is copied into the document.
#pragma once

#include "onnx/ir/graph.h"

Tensor *new_tensor(Document *document, Element element, Ints dims, Bytes raw);
Tensor *new_string_tensor(Document *document, Ints dims, Strings strings);
// The same elements and storage under other dimensions.
Tensor *reshaped_tensor(Document *document, const Tensor *tensor, Ints dims);

// Gives a new node its message, with the metadata of the node that it comes from, or of none for NULL.
// That node's heir also gets its doc string, device settings and unknown fields.
void store_node(Document *document, Node *node, const Node *origin, bool is_heir);
// Stores a graph's nodes and initializers, and forgets the declarations of the `removed` names.
// A new graph gets its message here, with the inputs and outputs as their first declarations have them.
void store_graph(Document *document, Graph *graph, const Table *removed);
