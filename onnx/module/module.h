// Writing a model out as the source of a torch.nn.Module, with its weights in a safetensors file.
#pragma once

#include "onnx/base/output.h"
#include "onnx/check/check.h"

// How the header of a safetensors file says that onnxvet wrote it.
#define METADATA_KEY "__metadata__"
#define PRODUCER_KEY "producer"
#define PRODUCER "onnxvet"
// There, the first lists the keys that release 0.1.0 had. The second and a key lead to the one for that tensor.
#define FIRST_KEYS_KEY "0.1"
#define FIRST_KEY_PREFIX "0.1:"

// One entry of the module's state_dict().
typedef struct {
    const char *key;
    const Tensor *tensor;
    const char *first_key; // Or NULL.
} StateEntry;

typedef struct {
    const char *source;
    LIST(StateEntry) state;
    const char *first_keys; // Or NULL.
    Analysis *analysis;
} Program;

// Works on a copy of the model in `arena`. The program has no source if some node cannot be written; each is then an
// error in `findings`. `weights_file` is the name under which the module looks for its weights, beside itself.
Program write_program(Arena *arena, Analysis *analysis, const char *weights_file, Findings *findings);
void write_safetensors(const Program *program, Output *output);
// The file beside a module, FILE.py, that holds its weights.
const char *weights_path(Arena *arena, const char *python);
// Whether that file is there, and is not known to be one that onnxvet wrote.
bool holds_foreign_weights(Arena *arena, const char *python);
// NULL if the format has no such type.
const char *safetensors_dtype(Element element);
