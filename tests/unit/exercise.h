// What the fuzzers do with an input. test_fuzz_findings.c replays through these all that they have found.
#pragma once

#include "onnx/base/text.h"

// Loads a binary model, checks it and saves it.
void exercise_wire(Bytes input);
// The same for the text syntax.
void exercise_text(Bytes input);
// Reads an operator file or a target file, and uses it on a model.
void exercise_files(Bytes input);
// Reads a baseline, and holds findings against it.
void exercise_baseline(Bytes input);
// Reads a .npy or .pb file.
void exercise_tensor(Bytes input);
// Loads a model in either form, then checks, inspects, converts and annotates it.
void exercise_pipeline(Bytes input);
// The same, and always compares the result with the input.
void exercise_whole_pipeline(Bytes input);
