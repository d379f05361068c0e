// ONNX Runtime in a child process, so that its crash or hang is only a failure.
#pragma once

#include "onnx/run/child.h"
#include "onnx/run/datum.h"

typedef struct {
    const char *library, *version;
    int64_t patience; // Seconds for loading a model, and for each run.
} Engine;

// Sets the version. Gives why the library cannot be used, or NULL.
const char *try_engine(Arena *arena, Engine *engine);

// Gives the path of the model to load, or sets `failure`. It runs in the child, so it may change anything.
typedef const char *(*Preparation)(void *context, const char **failure);

// Ready for use with these first four.
typedef struct {
    Arena *arena;
    const Engine *engine;
    Preparation prepare;
    void *context;
    Child child;
    FILE *incoming, *outgoing; // NULL while no child runs.
} Worker;

typedef struct {
    const Datum *outputs;
    const char *failure; // "ONNX Runtime crashed (Segmentation fault)", or the runtime's own words.
    bool is_loaded;      // The failure came with these inputs.
    bool is_late;
} Outcome;

// Starts the child and loads the model, unless that is done. The outputs live in `arena`.
Outcome run_worker(Worker *worker, Arena *arena, NamedData inputs, Names wanted);
void stop_worker(Worker *worker);
