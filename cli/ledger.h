// The files that a run reads and writes. Each is entered here before any is replaced, so that none takes another's
// place.
#pragma once

#include "cli/options.h"
#include "onnx/proto/document.h"

typedef struct LedgerEntry LedgerEntry;

typedef struct {
    Arena *arena;
    LIST(LedgerEntry) inputs, outputs;
} Ledger;

// Enters the outputs that the options name. Two that are one file are a usage error.
Ledger open_ledger(Arena *arena, const Options *options);
// Enters a file of settings, such as "the configuration". An output that would replace it is a usage error.
void enter_settings(Ledger *ledger, const char *path, const char *role);

// These may run after the report has begun, so they do not exit. They give a reason to write nothing, or NULL.
// A model that was loaded, sound or not, with its data files. Only the written model may replace it.
const char *enter_model(Ledger *ledger, const char *path, Document *document);
// The data file that goes with the written model, if any. It may be the input's own only if that model replaces the
// input, and that of another model in the folder only if the written model was there before.
const char *enter_data_output(Ledger *ledger, const char *model, const char *path);
