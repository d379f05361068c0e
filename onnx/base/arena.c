#include "onnx/base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 8,
    FIRST_CHUNK = 2 << 10,
    LAST_CHUNK = 8 << 20,
    HUGE_PAGE = 2 << 20,
    // A huge page counts whole from its first byte on, which would double the memory of a smaller arena.
    FIRST_HUGE_CHUNK = 2 * HUGE_PAGE,
    LARGE = 64 << 10,
    MAPPED = 1 << 20,
    RELEASE_REACH = 32,
};

// AddressSanitizer sees overruns only if every allocation is its own.
#if defined(__SANITIZE_ADDRESS__) || defined(ONNXVET_SANITIZED)
static const bool sanitized = true;
#else
static const bool sanitized = false;
#endif

struct Block {
    Block *next;
    size_t size;
};

static void (*exhaustion_handler)(void) = abort;

void on_out_of_memory(void (*handler)(void)) {
    exhaustion_handler = handler;
}

void out_of_memory(void) {
    exhaustion_handler();
    abort();
}

// Linux starts a mapping at a huge page only if it ends at one too. What is never written costs nothing.
static size_t mapped_size(size_t size) {
    return size < HUGE_PAGE ? size : (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static void *pages_alloc(size_t size) {
    void *pages = mmap(NULL, mapped_size(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED)
        out_of_memory();
#ifdef MADV_HUGEPAGE
    // Without huge pages, checking the benchmark's large graphs takes a quarter longer.
    if (size >= FIRST_HUGE_CHUNK)
        madvise(pages, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return pages;
}

static bool is_mapped(size_t size) {
    return !sanitized && size >= MAPPED;
}

static void *add_block(Block **list, size_t size) {
    Block *block = is_mapped(size) ? pages_alloc(size) : calloc(1, size);
    if (!block)
        out_of_memory();
    *block = (Block){*list, size};
    *list = block;
    return block + 1;
}

static void free_block(Block *block) {
    if (is_mapped(block->size))
        munmap(block, mapped_size(block->size));
    else
        free(block);
}

static void add_chunk(Arena *arena, size_t room) {
    size_t size = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK / 2;
    do
        size = size < LAST_CHUNK ? 2 * size : size;
    while (size < room + sizeof(Block));
    arena->chunk_size = size;
    arena->next = add_block(&arena->chunks, size);
    arena->left = size - sizeof(Block);
}

void arena_expect(Arena *arena, size_t bytes) {
    if (bytes >= HUGE_EXPECTATION && arena->chunk_size < FIRST_HUGE_CHUNK / 2)
        arena->chunk_size = FIRST_HUGE_CHUNK / 2;
}

static void *take_from_chunk(Arena *arena, size_t bytes) {
    void *allocation = arena->next;
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    arena->next += bytes;
    arena->left -= bytes;
    return allocation;
}

// Inlined, it would have every allocation save registers.
__attribute__((noinline)) static void *take_new_memory(Arena *arena, size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        out_of_memory();
    if (bytes >= LARGE || sanitized)
        return add_block(&arena->large, bytes + sizeof(Block));
    add_chunk(arena, bytes + ALIGNMENT);
    return take_from_chunk(arena, bytes);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    return bytes >= LARGE || bytes + ALIGNMENT > arena->left || sanitized ? take_new_memory(arena, bytes)
                                                                          : take_from_chunk(arena, bytes);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void arena_release(Arena *arena, void *allocation) {
    Block **link = &arena->large;
    for (int step = 0; *link && step < RELEASE_REACH; step++, link = &(*link)->next) {
        Block *block = *link;
        if (block + 1 == allocation) {
            *link = block->next;
            free_block(block);
            return;
        }
    }
}

static void free_blocks(Block *block) {
    while (block) {
        Block *next = block->next;
        free_block(block);
        block = next;
    }
}

void arena_free(Arena *arena) {
    free_blocks(arena->chunks);
    free_blocks(arena->large);
    *arena = (Arena){0};
}
