// What a row's `layer` describes a node with: the module of torch.nn that is the node and its weights in one.
//
// The function fills in the layer, and tells whether the node is one. It is asked only about a node that has a call.
#pragma once

#include "onnx/annotate/call.h"

// Of a constructor.
typedef struct {
    const char *name, *value;
    const char *usual; // PyTorch's default, at which it is left out. NULL for one that is passed by position.
} Argument;

typedef LIST(Argument) Arguments;

typedef struct {
    const char *role; // Its attribute in the layer: "weight", "running_mean".
    const Value *value;
    bool is_transposed; // The layer has this matrix the other way round.
    bool is_flattened;  // The layer has it as a list.
    bool is_buffer;
} Member;

typedef enum { HAS_NO_MODE, EVALUATES, TRAINS } Mode;

struct TorchLayer {
    Call *call; // For writing Python.
    const struct Plan *plan;
    const char *class_name; // "Conv2d"
    const char *stem;       // Its name where the model has none for it: "conv".
    Arguments arguments;
    const char *fixed_arguments; // Python text that follows them.
    LIST(Member) members;
    const char *operand;  // What it is applied to, as in a call. The default is x0.
    const char *function; // What takes the operand and the members, if their names do not suit the class; or NULL.
    const Node *last;     // A later node that it includes, and whose result it gives; or NULL.
    Mode mode;
};

void add_argument(TorchLayer *layer, const char *name, const char *value, const char *usual);
// These fail unless the value is a stored tensor of the input's floating-point type, and for a parameter a learned one.
bool add_parameter(TorchLayer *layer, Member member);
bool add_buffer(TorchLayer *layer, const char *role, const Value *value);
// Whether the exporter recorded the PyTorch module that the node came from.
bool has_recorded_module(const TorchLayer *layer);
// For an operator without weights whose call takes x0 and keywords, as the class in its row's `torch` does.
bool layer_like_call(TorchLayer *layer, Site *s);
