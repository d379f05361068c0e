// What adapters and patterns are written with. Each says what a node equals.
//
// It emits new nodes in their newest form, and each is converted to the model's opset at once. After a refusal, from
// here or from there, these calls do nothing and give NULL, so no error paths are needed. All that was emitted is
// then undone.
//
// It returns the value that stands for the node's first output, and names any others with `give`.
// An adapter that cannot do so calls `refuse`; a pattern that does not apply just returns NULL.
// A step (a row's `up` or `down`) may instead edit the draft of the node at the neighbouring version, and return NULL.
// A workaround is written as a step to the node's own version, which is that of the model's new opset. It is tried
// when a target refuses the node, and never asks why. If it gives nothing and edits nothing, it does not apply.
#pragma once

#include "onnx/check/site.h"
#include "onnx/rewrite/refusal.h"

typedef struct Replacer Replacer;

struct Builder {
    Arena *arena;
    Replacer *replacer;
    Site *site;
    const Refusal *refusal;
    Value **results;
    // For a step.
    const OpVersion *next;
    ValueList inputs;
    LIST(Attribute) attributes;
    bool edited, stepped;
};

// The reason follows "Gelu cannot go to opset 11: ". Always gives NULL.
PRINTF_LIKE(2) Value *refuse(Builder *b, const char *format, ...);
// The same, with a reason that follows "it would need ".
PRINTF_LIKE(2) Value *refuse_for_lack(Builder *b, const char *format, ...);
void give(Builder *b, size_t index, Value *value);
// False for an output that a lowering need not give: one that the node lacks, or that nothing reads.
bool needs_output(const Builder *b, size_t index);
// The opset of ai.onnx that the model goes to, and whether that has an operator.
int64_t target_opset(const Builder *b);
bool target_has(const Builder *b, const char *op_type);

// NULL if it is left out, by the node or by its function's caller.
Value *input_value(const Site *s, size_t index);
// What is known of any value, old or new.
const Fact *value_fact(const Builder *b, const Value *value);
Shape value_shape(const Builder *b, const Value *value);
Element value_element(const Builder *b, const Value *value);

// Whether a node of that operator of ai.onnx gives the value. `value->uses == 1` tells that nothing else needs it.
static inline bool is_made_by(const Value *value, const char *op_type) {
    const Node *node = value ? value->producer : NULL;
    return node && node->op && !node->callee && same_text(node->domain, ONNX_DOMAIN) &&
           same_text(node->op_type, op_type);
}

// The same, if that node is also valid and has all its attributes known. `maker` is then its site.
bool is_result_of(const Builder *b, const Value *value, const char *op_type, Site *maker);

typedef struct {
    const char *op_type;
    Values inputs; // NULL leaves one out.
    Attributes attributes;
    size_t output_count; // 0 for one.
    const char *domain;  // NULL for ai.onnx.
} NodeSpec;

// Gives `output_count` values. A short int64 or bool result that is known already may come as a constant.
Values emit(Builder *b, NodeSpec spec);

// Has the new nodes take their name and metadata from a node that goes with the one that they replace.
void carry_on(Builder *b, const Node *node);
// A node in the version and with the attributes of `like`, which it carries on, but with other inputs.
Values emit_like(Builder *b, const Site *like, Values inputs);

#define VALUES(...) ((Values){(Value *const[]){__VA_ARGS__}, COUNT(((Value *const[]){__VA_ARGS__}))})
#define ATTRS(...) ((Attributes){(const Attribute[]){__VA_ARGS__}, COUNT(((const Attribute[]){__VA_ARGS__}))})
#define INT_LIST(...) ((Ints){(const int64_t[]){__VA_ARGS__}, COUNT(((const int64_t[]){__VA_ARGS__}))})
#define EMIT(b, op_type, ...) (emit(b, (NodeSpec){op_type, VALUES(__VA_ARGS__)}).items[0])
#define EMIT_WITH(b, op_type, attributes, ...) (emit(b, (NodeSpec){op_type, VALUES(__VA_ARGS__), attributes}).items[0])

// Emitting a node, or setting one of these in the draft, copies its list.
#define INT_ATTR(name, value) ((Attribute){name, .type = ATTRIBUTE_INT, .i = (value)})
#define FLOAT_ATTR(name, value) ((Attribute){name, .type = ATTRIBUTE_FLOAT, .f = (value)})
#define STRING_ATTR(name, value) ((Attribute){name, .type = ATTRIBUTE_STRING, .s = bytes_of(value)})
#define INTS_ATTR(name, list) ((Attribute){name, .type = ATTRIBUTE_INTS, .ints = (list)})
#define FLOATS_ATTR(name, list) ((Attribute){name, .type = ATTRIBUTE_FLOATS, .floats = (list)})
#define STRINGS_ATTR(name, list) ((Attribute){name, .type = ATTRIBUTE_STRINGS, .strings = (list)})
#define TENSOR_ATTR(name, value) ((Attribute){name, .type = ATTRIBUTE_TENSOR, .tensor = (value)})
#define GRAPH_ATTR(name, value) ((Attribute){name, .type = ATTRIBUTE_GRAPH, .graph = (value)})

// Constants are shared within a graph, and stored only if they are read in the end.
Value *const_ints(Builder *b, Ints list);    // int64[n]
Value *const_int(Builder *b, int64_t value); // An int64 scalar.
#define INTS(b, ...) const_ints(b, INT_LIST(__VA_ARGS__))
// Of bool, an integer of 8 bits or more, float16, bfloat16, float or double. Any other type refuses.
Value *const_scalar(Builder *b, Element element, double value);
Value *const_reals(Builder *b, Element element, Ints dims, const double *values);
Value *const_integers(Builder *b, Element element, Ints dims, const int64_t *values);
// Of a stored tensor, or one from onnx/proto/tensors.h. Its elements are not read.
Value *const_tensor(Builder *b, const Tensor *tensor);
// The same under a name that recalls `stem`. It is not shared.
Value *named_constant(Builder *b, const char *stem, const Tensor *tensor);
// A constant whose elements have at most 8 bits, with the same numbers in a wider type; NULL if `value` is anything
// else. It is lazy: the wide elements are computed as the model is written.
Value *widened_constant(Builder *b, const Value *value, Element element);
// `value` as a stored constant, if it is one or can be computed from such; or else NULL.
Value *computed_constant(Builder *b, Value *value);
// `value` in that type: itself, a widened constant or a cast.
Value *cast_to(Builder *b, Value *value, Element element);

// The draft starts with the node's inputs and stated attributes. What the adapter leaves is carried over by the two
// signatures: an attribute and an input of one name turn into each other, a default that changes is stated, and an
// attribute that the next version lacks is dropped if it has its default, and refuses if not.
// Inputs keep their positions, so an adapter sets them where they move.
void set_input(Builder *b, size_t index, Value *value);
void set_attr(Builder *b, Attribute attribute);
void drop_attr(Builder *b, const char *name);
// Emits the draft now, to build on its outputs. They stand for the node's own unless others are given.
Values emit_step(Builder *b);

// A new subgraph: the nodes that are emitted between these two calls. It may read any value around it.
Values open_region(Builder *b, const Type *input_types, size_t count);
Graph *close_region(Builder *b, Values outputs);
// Declares the type of such a subgraph's output, which otherwise has no shape.
void declare_output(Graph *region, size_t index, Type type);
// Moves the nodes of one of the old node's subgraphs into the open region, and gives its outputs.
Values splice_region(Builder *b, const Graph *region, Values arguments);
// Moves the nodes of one of the old node's subgraphs, which takes no inputs, to the old node's place.
Values inline_region(Builder *b, const Graph *region);
