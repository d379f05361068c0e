// The keys and values that a model and its nodes carry, and what exporters record in them.
#pragma once

#include "onnx/ir/graph.h"
#include "onnx/proto/document.h"

// One key and value, which any number of nodes may share.
typedef struct Onnx__StringStringEntryProto MetadataEntry;

// Each key of the model's own metadata that an earlier entry has too.
Names repeated_metadata_keys(Arena *arena, const Model *model);
// NULL if the node has no such key.
const char *node_metadata(const Node *node, const char *key);
const char *graph_metadata(const Graph *graph, const char *key);
bool has_metadata(const Node *node);
MetadataEntry *metadata_entry(Document *document, const char *key, const char *value);
// Replaces the stored node's entries whose keys start with `prefix`.
void replace_node_metadata(Document *document, const Node *node, const char *prefix, MetadataEntry *const *entries,
                           size_t count);

// The PyTorch module that a node came from, such as "encoder.layers.0.mlp"; NULL if the exporter did not say.
const char *node_module(Arena *arena, const Node *node);
// The node's place in the model, and in its author's source.
Location node_location(Arena *arena, const Node *node);
// The first absolute path in the node's stack trace, or NULL.
const char *node_leaked_path(Arena *arena, const Node *node);
