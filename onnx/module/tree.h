// The tree of modules that the written model has, with the weights at its leaves.
#pragma once

#include "onnx/module/layer.h"

typedef struct Scope Scope;
typedef struct Method Method;
typedef struct Class Class;

// A parameter or a buffer.
typedef struct {
    const char *name;
    Scope *owner;
    const Value *value;
    const Tensor *tensor; // As the module holds it.
    const char *view;     // What turns it back into the value: ".T", or "".
    const char *first_key;
    bool is_transposed;
    bool trains;
    bool is_recorded; // Its key is that of the original model.
    bool is_used;
} Weight;

typedef enum {
    SCOPE_CLASS,
    SCOPE_LAYER,     // A class of torch.nn.
    SCOPE_LIST,      // Its children are numbered, and its owner calls them.
    SCOPE_SEQUENTIAL // The same, where each takes what the one before gives.
} ScopeKind;

// One or the other.
typedef struct {
    Scope *child;
    Weight *weight;
} Slot;

// One module.
struct Scope {
    const char *name, *path;
    Scope *parent;
    int depth;
    ScopeKind kind;
    const TorchLayer *layer;
    Table attributes;                 // Of Slot, by name.
    Table last_numbers;               // By stem; see free_name.
    LIST(Slot) used;                  // In the order of their first use.
    size_t child_count, weight_count; // Used or not.
    size_t own_steps, own_layers, all_steps;
    bool has_recorded_key, has_layer;   // At or below it.
    const TorchLayer *first_activation; // A layer without state among its own steps.
    size_t own_activations;             // Those that are the same as that one.
    bool has_named_child, has_numbered_child;
    bool holds_state; // A weight, or a layer with a mode, is at or below it.
    bool is_used;
    const Node *last_step; // Of its own; or NULL.
    size_t used_children;
    LIST(Method *) methods;
    Table method_names; // By signature.
    Class *class_of;
    Arguments arguments; // All numbers in its constructor.
    Arguments passed;    // Those that its class takes.
};

Scope *new_root(Arena *arena);
// These two give NULL if a weight has the name, or one on the way. They make what is missing.
Scope *child_named(Arena *arena, Scope *parent, const char *name);
Scope *scope_at(Arena *arena, Scope *root, const char *path);
// NULL if the name is taken.
Weight *add_weight(Arena *arena, Scope *owner, const char *name, const Value *value);
// The stem itself if that is free and `numbered` is not asked for, and else "conv2" or the like.
const char *free_name(Arena *arena, Scope *scope, const char *stem, bool numbered);
// Have it be part of the module.
void use_scope(Arena *arena, Scope *scope);
void use_weight(Arena *arena, Weight *weight);

Scope *ancestor_at(Scope *scope, int depth);
// With NULL for one, it is the other.
Scope *common_ancestor(Scope *a, Scope *b);
// Whether it is `outer`, or lies below it.
bool lies_within(const Scope *inner, const Scope *outer);
// The number that a name is, or -1.
int64_t list_index(const char *name);
// Whether it is to be a list, which has no code or weights of its own.
bool is_numbered(const Scope *scope);
// One more than the highest number among its used children. 0 unless all are numbered, and few numbers are missing.
size_t item_count(const Scope *scope);
const char *weight_key(Arena *arena, const Weight *weight);

// How a method of `from` reaches what lies below it: "self.layers[0].fc".
const char *scope_expression(Arena *arena, const Scope *from, const Scope *scope);
const char *weight_expression(Arena *arena, const Scope *from, const Weight *weight);
// Whether it can follow a dot in Python.
bool is_plain_attribute(const char *name);
