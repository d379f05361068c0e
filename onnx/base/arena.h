// Memory that is handed out piece by piece and freed all at once.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct Block Block;

// Ready for use when zeroed.
typedef struct {
    char *next;
    size_t left;
    size_t chunk_size;
    Block *chunks;
    Block *large;
} Arena;

// An arena for the enclosing block, whose first bytes need no call to the heap.
#define ARENA_ON_STACK(bytes)                                                                                          \
    { .next = (char *)(uint64_t[(bytes) / sizeof(uint64_t)]){0}, .left = (bytes) }

// Allocation never fails: it calls this handler, which must not return. The default aborts.
void on_out_of_memory(void (*handler)(void));
_Noreturn void out_of_memory(void);

enum { HUGE_EXPECTATION = 1 << 20 };
// A hint that at least `bytes` will soon be allocated. From HUGE_EXPECTATION on, the arena goes straight to huge pages.
// Without that, checking the benchmark's 10,000 nodes takes 13% longer.
void arena_expect(Arena *arena, size_t bytes);
// Zeroed room for `count` items.
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// Gives a recent large allocation back early. Anything else stays until arena_free.
void arena_release(Arena *arena, void *allocation);
void arena_free(Arena *arena);

#define NEW(arena, Item) ((Item *)arena_alloc(arena, 1, sizeof(Item)))
#define NEW_ARRAY(arena, Item, count) ((Item *)arena_alloc(arena, count, sizeof(Item)))
#define COPY_ARRAY(arena, Item, items, count) ((Item *)arena_copy(arena, items, count, sizeof(Item)))
