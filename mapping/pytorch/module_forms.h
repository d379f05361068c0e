// What calls share when they are written for a module.
#pragma once

#include "onnx/module/layer.h"

// Whether it is for a module of a model that PyTorch exported. A node then means what the exporter writes it for.
bool restores_pytorch(const Call *c);
// Whether the type is float, and `half()` does not change that.
bool stays_float32(const Call *c, Element element);
// Whether `half()` would leave no room for the number. PyTorch then refuses it as a bound or as a fill.
bool overflows_half(const Call *c, Element element, double value);
// Of a call that gives a tuple of `count` results, at most three: those that the node names.
const char *py_named_results(Call *c, const char *call, size_t count);
// As layer_like_call, for a call of `function` and a class that the row does not name.
bool layer_like_function(TorchLayer *layer, const char *function, const char *class_name);
