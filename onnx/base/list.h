// Growing lists in an arena, and borrowed spans. Both have `items` and `count`.
#pragma once

#include "onnx/base/arena.h"

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declared names.
#define LIST(Item)                                                                                                     \
    struct {                                                                                                           \
        Item *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define SPAN(Item)                                                                                                     \
    struct {                                                                                                           \
        Item const *items;                                                                                             \
        size_t count;                                                                                                  \
    }

// Points `item` at each element in turn. The list must not grow meanwhile.
#define EACH(item, list)                                                                                               \
    for (__typeof__((list).items + 0) item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define PUSH(arena, list, ...)                                                                                         \
    do {                                                                                                               \
        __typeof__(*(list).items) pushed = __VA_ARGS__;                                                                \
        if ((list).count == (list).capacity)                                                                           \
            (list).items = list_grow(arena, (list).items, &(list).capacity, sizeof pushed);                            \
        (list).items[(list).count++] = pushed;                                                                         \
    } while (0)

// Moves full `items` to twice the room.
void *list_grow(Arena *arena, const void *items, size_t *capacity, size_t size);

typedef SPAN(int64_t) Ints;
typedef SPAN(float) Floats;
typedef SPAN(double) Reals;
typedef LIST(const char *) Names;
