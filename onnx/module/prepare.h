// The copy of a model that a module is written from: without functions, simplified, and with its weights untouched.
#pragma once

#include "onnx/rewrite/rewriter.h"

// Where a stored tensor came from.
typedef struct {
    const char *first_key; // In the weights that release 0.1.0 wrote; NULL if they lack it.
    bool was_node;
    bool is_operand;
} Provenance;

// The names that release 0.1.0 gave.
typedef struct {
    Table keys;          // By what holds the elements; see elements_identity.
    Names possible_keys; // Those, and the names of other tensors that its calls may have read.
    Table operands;      // Likewise, those that a call computed with, and did not take for a setting.
    bool was_written;    // That release had a module for this model.
} FirstNames;

typedef struct {
    Analysis *analysis; // NULL after an error.
    FirstNames first;
    Table provenances; // By the value's address.
} Prepared;

// Unless it `improves` the model, it only inlines functions and stores constants, and trusts the declared shapes.
Prepared prepare_model(Arena *arena, const Analysis *original, bool improves, Findings *findings);

// stored.c
void store_constants(Rewriter *r, Prepared *prepared);
Provenance provenance_of(const Prepared *prepared, const Value *value);

// first_names.c
FirstNames first_names(Analysis *analysis);
// What a stored constant has in common with its copies in inlined functions. NULL for any other value.
const void *elements_identity(const Value *value);
