// Finding the tightest layout is NP-hard. A few greedy orders, each with best fit, mostly reach the floor.
#include "onnx/analyze/packing.h"

#include "onnx/base/limits.h"

#include <stdbool.h>
#include <stdlib.h>

enum { ORDERS = 4, UNPLACED = -1 };

typedef LIST(uint32_t) Indices;

typedef struct {
    Arena arena;
    Lifetimes blocks;
    Indices *conflicts; // By block.
    size_t compared;    // The blocks after these are stacked on top, with room of their own.
    int64_t *offsets;
} Packer;

// Sorts by rising key.
typedef struct {
    double key;
    size_t index;
} Ranked;

static int by_key(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index < b->index ? -1 : a->index > b->index;
}

static void find_conflicts(Packer *packer) {
    Indices alive = {0};
    size_t pairs = 0;
    for (; packer->compared < packer->blocks.count && pairs < MAX_COMPARED_LIFETIMES; packer->compared++) {
        uint32_t block = (uint32_t)packer->compared;
        size_t kept = 0;
        EACH (other, alive) {
            if (packer->blocks.items[*other].dies < packer->blocks.items[block].born)
                continue;
            PUSH(&packer->arena, packer->conflicts[block], *other);
            PUSH(&packer->arena, packer->conflicts[*other], block);
            alive.items[kept++] = *other;
        }
        alive.count = kept;
        pairs += kept;
        PUSH(&packer->arena, alive, block);
    }
}

// The smallest gap between the placed blocks that live with this one, or else above them all.
static int64_t best_offset(const Packer *packer, size_t block, Ranked *neighbours) {
    size_t count = 0;
    EACH (other, packer->conflicts[block])
        if (packer->offsets[*other] != UNPLACED)
            neighbours[count++] = (Ranked){(double)packer->offsets[*other], *other};
    qsort(neighbours, count, sizeof *neighbours, by_key);
    int64_t top = 0, best = UNPLACED, smallest = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        int64_t start = packer->offsets[neighbours[i].index],
                end = start + packer->blocks.items[neighbours[i].index].bytes;
        if (start - top >= packer->blocks.items[block].bytes && start - top < smallest) {
            smallest = start - top;
            best = top;
        }
        top = end > top ? end : top;
    }
    return best == UNPLACED ? top : best;
}

static double priority(const Lifetime *block, int order) {
    double bytes = (double)block->bytes, steps = (double)(block->dies - block->born + 1);
    return (double[ORDERS]){-bytes, -bytes * steps, -steps - bytes / (bytes + 0x1p20), (double)block->born}[order];
}

static int64_t pack_in_order(Packer *packer, int order, Ranked *ranked, Ranked *scratch) {
    size_t count = packer->blocks.count;
    for (size_t i = 0; i < count; i++) {
        ranked[i] = (Ranked){priority(&packer->blocks.items[i], order), i};
        packer->offsets[i] = UNPLACED;
    }
    qsort(ranked, packer->compared, sizeof *ranked, by_key);
    int64_t top = 0;
    for (size_t i = 0; i < count; i++) {
        size_t block = ranked[i].index;
        packer->offsets[block] = i < packer->compared ? best_offset(packer, block, scratch) : top;
        int64_t end = packer->offsets[block] + packer->blocks.items[block].bytes;
        top = end > top ? end : top;
    }
    return top;
}

int64_t pack_blocks(Lifetimes blocks, int64_t floor) {
    Packer packer = {.blocks = blocks};
    packer.conflicts = NEW_ARRAY(&packer.arena, Indices, blocks.count);
    packer.offsets = NEW_ARRAY(&packer.arena, int64_t, blocks.count);
    Ranked *ranked = NEW_ARRAY(&packer.arena, Ranked, blocks.count),
           *scratch = NEW_ARRAY(&packer.arena, Ranked, blocks.count);
    find_conflicts(&packer);
    int64_t least = INT64_MAX;
    for (int order = 0; order < ORDERS && least > floor; order++) {
        int64_t top = pack_in_order(&packer, order, ranked, scratch);
        for (size_t i = 0; i < blocks.count && top < least; i++)
            blocks.items[i].offset = packer.offsets[i];
        least = top < least ? top : least;
    }
    arena_free(&packer.arena);
    return least;
}
