// What exporters record of the PyTorch model: where each node came from, and what its tensors were called.
#pragma once

#include "onnx/ir/graph.h"

typedef enum { UNLISTED, LISTED_PARAMETER, LISTED_BUFFER } Listing;

typedef struct {
    Arena *arena;
    const Model *model;
    bool is_from_pytorch;
    // torch.export lists the state_dict() of what it traced.
    bool has_listing;
    Table stored;  // The names of all initializers.
    Table listed;  // Of Listing, by key.
    Table lost;    // The parameters that no initializer is named after.
    Table unsaved; // The buffers that a checkpoint lacks.
    Table bereft;  // The paths of their modules.
    Table classes; // By a module's path.
} Records;

// Whether it names PyTorch as its producer.
bool is_by_pytorch(const Model *model);
Records read_records(const Model *model);
Listing listing_of(const Records *records, const char *key);

// The module that a node came from.
typedef struct {
    const char *path; // "layer1.0.conv1"; "" for the model itself, and NULL if nothing was recorded.
    bool is_exact;    // It is not just read from the node's name, where levels may be missing.
} RecordedModule;

// Notes the classes on the way too.
RecordedModule recorded_module(Records *records, const Node *node);
// Whether the second path is the first, or as TorchScript names a later call of it: "a.fc" and "a_1.fc".
bool is_same_module(const char *first, const char *second);
// Names the calls of local functions so that their inlined nodes tell where they came from.
void name_calls_as_modules(Model *model);

// The key in state_dict() that a stored value's name is, or NULL if an exporter made the name up.
const char *recorded_key(const Records *records, const Value *value);
// As the names do that exporters make up: "1234", "val_7" and "input.3".
bool ends_in_counter(const char *name);
// Whether a module can have a child or a weight of that name.
bool is_attribute_name(const char *name);
// The parts between dots.
Names path_parts(Arena *arena, const char *path);
// "LayerNorm" gives "layer_norm".
const char *snake_case(Arena *arena, const char *name);
