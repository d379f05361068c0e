// What the files behind builder.h share. They call one another in a circle, since an emitted node is converted
// onward by adapters that emit nodes.
#pragma once

#include "onnx/rewrite/replace.h"

// builder.c
Builder new_builder(Replacer *replacer, Site *s, Value **results);
Value *refuse_with(Builder *b, const Refusal *refusal);
// A value with a fresh name that recalls the node that is being replaced.
Value *new_local(Replacer *replacer, const char *kind, Fact fact);
// Makes a node of that version, infers it and converts it onward. Its outputs are left out where `like`'s are.
Values emit_version(Builder *b, const OpVersion *version, NodeSpec spec, const Node *like);
// A new node that passes the value on.
Value *emit_copy(Builder *b, Value *value);

// versions.c
void run_adapter(Builder *b, Adapter adapter);
// Inserts nodes of the imported opsets that equal `node`, and leaves the values for its outputs in `results`.
// After a refusal, the caller must undo what was inserted.
const Refusal *convert_node(Replacer *replacer, Node *node, Value **results);
// Whether each step from one version up to another leaves the node as it is. The caller must undo what they insert.
bool steps_keep_node(Replacer *replacer, Node node, const OpVersion *goal, Value **results);
// The same as convert_node, by one adapter that must give every output.
const Refusal *convert_by(Replacer *replacer, Node *node, Adapter adapter, Value **results);
// New nodes are judged before anything reads them. This judges those that give `results` with the old node's readers.
const Refusal *refusal_in_place(Replacer *replacer, const Node *old, Value *const *results);

// step.c
void start_draft(Builder *b, const OpVersion *next);
bool is_default(const Site *s, const Attribute *attribute);
// Whether a node is the same at the neighbouring version, as far as the signatures tell.
bool carries_unchanged(const Site *s, const OpVersion *next);

// widen.c
// Computes the node in wider types that its version takes, where that is exact.
bool emit_widened(Builder *b);
// A workaround: each constant that the targets do not take is stored in a wider type, and cast back.
Value *with_wider_constants(Builder *b, Site *s);

// precompute.c has workarounds too. The small constants are no larger than those that they come from.
Value *as_constants(Builder *b, Site *s);
Value *as_small_constants(Builder *b, Site *s);
Value *with_computed_inputs(Builder *b, Site *s);
// With copies of its small constants, which nothing else reads.
Value *with_own_constants(Builder *b, Site *s);

// work_around.c
// These tell whether the targets take another form of the node. If not, nothing has changed.
bool try_form(Replacer *replacer, Site *s, Adapter form, Value **results);
bool work_around(Replacer *replacer, Site *s, const Refusal *refusal, Value **results);
// Whether the node is part of a way around the same refusal, which therefore leads nowhere.
bool is_in_detour(const Replacer *replacer, const Refusal *refusal);

// Whether a node of the current replacement gives the value.
static inline bool is_new_result(const Replacer *replacer, const Value *value) {
    return value->producer && value->id >= replacer->current.first_value;
}

static inline const Primitives *primitives_of(const Builder *b) {
    return b->site->analysis->registry->primitives;
}
