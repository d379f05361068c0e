// Random numbers that are the same on every machine.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// Knuth's linear congruential generator; its high bits are the good ones.
static inline int random_below(Random *random, int bound) {
    for (int round = 0; round < 2; round++)
        random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random->state >> 33) % (uint64_t)bound);
}
