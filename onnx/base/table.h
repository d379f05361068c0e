// A hash table from byte strings to pointers.
#pragma once

#include "onnx/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const void *key;
    uint32_t length, hash;
    void *value;
} TableEntry;

typedef struct {
    const void *bytes;
    uint32_t length, hash;
} TableKey;

// Slots are kept small, because probing reads them in random order.
typedef struct {
    uint32_t hash, position; // Of an entry, counted from 1.
} TableSlot;

// Ready for use when zeroed.
typedef struct {
    TableEntry *entries; // In the order of their insertion.
    TableSlot *slots;
    size_t count, capacity, slot_count;
} Table;

// It differs from run to run.
uint32_t hash_bytes(const void *bytes, size_t length);

void table_reserve(Arena *arena, Table *table, size_t count);
void *table_find(const Table *table, const void *key, size_t length);
// The entry for a key, with a NULL value if it is new. It borrows the key, and is valid until the next insertion.
TableEntry *table_entry(Arena *arena, Table *table, const void *key, size_t length);
// As table_entry, for a key that does not last: a new entry gets a copy.
TableEntry *table_entry_copying(Arena *arena, Table *table, const void *key, size_t length);
// Uses the table as a set. Tells whether the key is new.
bool table_mark(Arena *arena, Table *table, const void *key, size_t length);

void *table_get(const Table *table, const char *name);
void **table_slot(Arena *arena, Table *table, const char *name);
// The same two for a table whose keys are addresses.
void *table_get_at(const Table *table, const void *address);
void **table_slot_at(Arena *arena, Table *table, const void *address);

// table_slot in two steps, with other work between them. In a large table, the cache miss is most of the cost.
// PREFETCH_DISTANCE has what that wins.
TableKey table_prefetch(const Table *table, const char *name);
void **table_slot_for(Arena *arena, Table *table, TableKey key);
