// The loop nest of a structured operator: its loops, and which of them index each operand.
#pragma once

#include "onnx/check/site.h"

typedef enum { LOOP_PARALLEL, LOOP_REDUCTION, LOOP_WINDOW, LOOP_KIND_COUNT } LoopKind;

// One bit for each loop of a nest. 0 stands for an axis of size 1 that no loop indexes, as in broadcasting.
typedef uint64_t LoopSet;
// Marks an index that is computed from its loops, such as a stride times one plus another, and so has its own range.
#define COMPUTED ((LoopSet)1 << 63)

typedef struct {
    LoopKind kind;
    Dim extent;
} Loop;

typedef struct {
    bool is_output;
    size_t operand;
    SPAN(LoopSet) axes;
} Access;

struct LoopNest {
    Arena *arena;
    const char *role; // What a fusion's kind calls it: "conv", "matmul", "pool", "reduce", "batchnorm".
    bool multiplies;  // Its innermost statement is one multiply-add.
    LIST(Loop) loops;
    LIST(Access) accesses; // Without the scales and zero points of quantized operators.
    bool incomplete;       // A row's `loops` sets this where a rank or a setting is not known.
};

// For rows' `loops`.
LoopSet add_loop(LoopNest *nest, LoopKind kind, Dim extent);
// A parallel loop for each axis of a shape. Leaves them in `loops`, which has room for MAX_RANK.
void add_parallel_loops(LoopNest *nest, Shape shape, LoopSet *loops);
// These copy `axes`, and do nothing for an operand that the node leaves out.
void access_input(LoopNest *nest, const Site *s, size_t index, const LoopSet *axes, int rank);
void access_output(LoopNest *nest, const Site *s, size_t index, const LoopSet *axes, int rank);
// Gives `loop`, or 0 if an axis of this size is broadcast along it.
LoopSet unless_broadcast(const LoopNest *nest, LoopSet loop, Dim size);
// Lines an input up with the last of these loops.
void access_broadcast_input(LoopNest *nest, const Site *s, size_t index, const LoopSet *loops, int count);

// False if the node is not structured, or too little is known of it. An elementwise operator needs no row for this.
bool loop_nest_of(Arena *arena, Site *s, LoopNest *nest);
// Holds a nest against the node's shapes. Gives what does not fit, or NULL.
const char *loop_nest_fault(const Site *s, const LoopNest *nest);
size_t loop_count(const LoopNest *nest, LoopKind kind);
// Multiply-adds without the bias: by the row's `macs`, else by its nest, else 0.
Dim node_macs(Arena *arena, Site *s);
