// A model in ONNX Runtime, through its C API. Only a worker calls this, since the runtime may crash or hang.
#pragma once

#include "onnx/run/datum.h"
#include "schemas/onnxruntime_api.h"

// Each function keeps the first failure, and does nothing after it.
typedef struct {
    Arena *arena;
    const char *failure;
    const char *version;
    const OrtApi *api;
    OrtAllocator *allocator;
    OrtSession *model;
} Session;

void load_library(Session *session, const char *library);
void load_into_session(Session *session, const char *path);
// One datum for each wanted output.
const Datum *run_session(Session *session, NamedData inputs, Names wanted);
