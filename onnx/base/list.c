#include "onnx/base/list.h"

#include <string.h>

void *list_grow(Arena *arena, const void *items, size_t *capacity, size_t size) {
    size_t used = *capacity;
    *capacity = used ? 2 * used : 4;
    void *grown = arena_alloc(arena, *capacity, size);
    return used ? memcpy(grown, items, used * size) : grown;
}
