// Runs of floats: to float16 and back, and how large they are. No pointer need be aligned.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Of the finite numbers other than 0, as the bits of floats without their signs. Zeroed, it has seen none.
typedef struct {
    uint32_t smallest, largest;
} Magnitudes;

typedef struct {
    // To the nearest, with ties to even. A NaN becomes a quiet one, and keeps its sign and its highest bits.
    void (*narrow)(const char *floats, size_t count, char *halves);
    void (*widen)(const char *halves, size_t count, char *floats);
    void (*measure)(const char *floats, size_t count, Magnitudes *so_far);
} FloatRoutines;

extern const FloatRoutines portable_routines;
// With the processor's own instructions, if it has them. They give the same bits.
const FloatRoutines *fastest_routines(void);
