// One node with all that is known around it. Shape rules, adapters and PyTorch calls all read nodes through this.
#pragma once

#include "onnx/base/limits.h"
#include "onnx/check/check.h"

typedef struct Checker Checker;

struct Site {
    Arena *arena;
    Analysis *analysis;
    const Node *node;
    const OpVersion *op;
    int version;             // The opset that introduced this version of the operator.
    Attributes attributes;   // With a function's parameters put in, where they are known.
    bool has_open_attribute; // Some attribute is a parameter whose value is not known here.

    Checker *checker; // NULL outside a check: then nothing is reported or required.
    bool failed, silenced;
    const char *failure; // The first fault's message, outside a check.
    uint64_t regions_seen;
};

// A node as the finished analysis knows it.
Site site_of(Analysis *analysis, const Node *node);

// Even a sound model may hold a node that failed its check: in a subgraph that may not run, or at an opset newer
// than we know. No adapter, call or loop nest is written for such a node as it stands.
bool is_faulty(const Site *s);

typedef struct {
    const Fact *saved;
    const char *fault; // What is wrong with the node even so, or NULL.
} Loosening;

// Forgets more and more about a faulty node's inputs, until it is valid. Does nothing to any other node.
Loosening loosen_inputs(Site *s);
void restore_inputs(Site *s, Loosening loosening);

// Whether it is proven for every run of the model that reaches the node and succeeds. For a finished analysis.
bool holds_in_every_run(const Site *s, Dim left, Relation relation, Dim right);

// Whether something optional is there, and whether its contents are known before the model runs.
typedef enum { ABSENT, KNOWN, DYNAMIC } Presence;

// Operands are counted from 0. One that is not there has an unknown type, and no contents.
static inline size_t input_count(const Site *s) {
    return s->node->inputs.count;
}

static inline size_t output_count(const Site *s) {
    return s->node->outputs.count;
}

bool has_input(const Site *s, size_t index);
bool has_output(const Site *s, size_t index);
const Fact *input_fact(const Site *s, size_t index);
const Fact *output_fact(const Site *s, size_t index);
Shape input_shape(const Site *s, size_t index);
Shape output_shape(const Site *s, size_t index);
Element input_element(const Site *s, size_t index);
Element output_element(const Site *s, size_t index);
// The position of the input with this name in the signature, or SIZE_MAX if this version has none.
size_t input_named(const Site *s, const char *formal);
// For messages: "W 'conv.weight' (float[8,3,3,3])".
const char *input_label(const Site *s, size_t index);

// Contents, in stored order. These fail unless every element is known.
bool input_ints(const Site *s, size_t index, Ints *ints);
bool input_reals(const Site *s, size_t index, Reals *reals);
// For a tensor of exactly one element.
bool input_int(const Site *s, size_t index, int64_t *value);
bool input_real(const Site *s, size_t index, double *value);
// Succeeds whenever the count is known and at most MAX_CARRIED_ELEMENTS: elements may be symbolic or unknown.
bool input_dims(const Site *s, size_t index, Dims *dims);
// The only element, or unknown.
Dim input_dim(const Site *s, size_t index);

// Whether the node itself states it.
bool has_attr(const Site *s, const char *name);
// The node's attribute, else the signature's default, else NULL.
const Attribute *attr(const Site *s, const char *name);
// These give zero or an empty value if there is neither; the `_or` forms give `otherwise`.
int64_t attr_int(const Site *s, const char *name);
int64_t attr_int_or(const Site *s, const char *name, int64_t otherwise);
float attr_float(const Site *s, const char *name);
float attr_float_or(const Site *s, const char *name, float otherwise);
const char *attr_string(const Site *s, const char *name);
bool attr_is(const Site *s, const char *name, const char *value);
Ints attr_ints(const Site *s, const char *name);
Floats attr_floats(const Site *s, const char *name);
Strings attr_strings(const Site *s, const char *name);
const Tensor *attr_tensor(const Site *s, const char *name);
const Graph *attr_graph(const Site *s, const char *name);

// Integers that are an attribute in some versions and an input of that name in others, such as "axes".
Presence setting_ints(const Site *s, const char *name, Ints *ints);
// KNOWN if the count is, as for input_dims.
Presence setting_dims(const Site *s, const char *name, Dims *dims);
