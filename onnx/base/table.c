#include "onnx/base/table.h"

#include <string.h>

static uint64_t mix(uint64_t state) {
    state *= UINT64_C(0x9E3779B97F4A7C15);
    state ^= state >> 32;
    state *= UINT64_C(0xD6E8FEB86659FD93);
    return state ^ (state >> 29);
}

static uint32_t hash_of(const unsigned char *key, size_t length) {
    // An address differs from run to run, so a model cannot hold names chosen to collide.
    uint64_t state = (uintptr_t)&table_reserve ^ length;
    uint64_t word = 0;
    size_t at = 0;
    for (; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, key + at, sizeof word);
        state = mix(state ^ word);
    }
    for (word = 0; at < length; at++)
        word = word << 8 | key[at];
    return (uint32_t)mix(state ^ word);
}

static TableEntry *probe(const Table *table, const void *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        TableEntry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

void table_reserve(Arena *arena, Table *table, size_t count) {
    if (count + count / 3 < table->capacity)
        return;
    Table grown = {.count = table->count, .capacity = 8};
    while (grown.capacity <= count + count / 3)
        grown.capacity *= 2;
    grown.entries = NEW_ARRAY(arena, TableEntry, grown.capacity);
    for (size_t i = 0; i < table->capacity; i++) {
        const TableEntry *entry = &table->entries[i];
        if (entry->key)
            *probe(&grown, entry->key, entry->length, entry->hash) = *entry;
    }
    if (table->entries)
        arena_release(arena, table->entries);
    *table = grown;
}

void *table_find(const Table *table, const void *key, size_t length) {
    return table->count ? probe(table, key, length, hash_of(key, length))->value : NULL;
}

TableEntry *table_entry(Arena *arena, Table *table, const void *key, size_t length) {
    table_reserve(arena, table, table->count + 1);
    uint32_t hash = hash_of(key, length);
    TableEntry *entry = probe(table, key, length, hash);
    if (!entry->key) {
        *entry = (TableEntry){key, (uint32_t)length, hash, NULL};
        table->count++;
    }
    return entry;
}

TableEntry *table_entry_copying(Arena *arena, Table *table, const void *key, size_t length) {
    size_t before = table->count;
    TableEntry *entry = table_entry(arena, table, key, length);
    if (table->count > before)
        entry->key = arena_copy(arena, key, length, 1);
    return entry;
}

bool table_mark(Arena *arena, Table *table, const void *key, size_t length) {
    size_t before = table->count;
    table_entry_copying(arena, table, key, length)->value = table;
    return table->count > before;
}

void *table_get(const Table *table, const char *name) {
    return table_find(table, name, strlen(name));
}

void **table_slot(Arena *arena, Table *table, const char *name) {
    return &table_entry(arena, table, name, strlen(name))->value;
}
