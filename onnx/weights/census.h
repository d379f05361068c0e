// Counting the hazards among stored numbers, in one pass and in constant memory.
#pragma once

#include "onnx/weights/bits.h"
#include "onnx/weights/stores.h"

typedef struct {
    uint64_t count;
    uint64_t first; // In the order of the dense tensor.
} Sighting;

// The two parts of a complex element count apart.
typedef struct {
    Sighting of[STORED_HAZARDS];
    uint64_t total;
    bool is_mask; // It has only zeros, minus infinity and numbers that are as low as that in float16.
    int error;    // An errno, if it could not be read.
} Census;

// Ready for use once it has its document.
typedef struct {
    Document *document;
    BitFormat formats[ELEMENT_COUNT];
} Counter;

typedef struct {
    unsigned hazards;      // Of HAZARD_BIT.
    double negative_bound; // The highest number that counts as NEGATIVE.
} Questions;

// Reads nothing if the type can hold none of the hazards.
Census take_census(Counter *counter, const Store *store, Questions questions);
Layout layout_of(const Census *census, Hazard hazard);
