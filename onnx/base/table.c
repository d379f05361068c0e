#include "onnx/base/table.h"

#include <string.h>

static const uint64_t GOLDEN_RATIO = UINT64_C(0x9E3779B97F4A7C15);

static uint64_t mix(uint64_t state) {
    state *= GOLDEN_RATIO;
    state ^= state >> 32;
    state *= UINT64_C(0xD6E8FEB86659FD93);
    return state ^ (state >> 29);
}

uint32_t hash_bytes(const void *bytes, size_t length) {
    const unsigned char *key = bytes;
    // An address differs from run to run, so a model cannot hold names chosen to collide.
    uint64_t secret = (uintptr_t)&table_reserve, sum = length * GOLDEN_RATIO, word = 0;
    size_t at = 0;
    // Each word is mixed with its own secret, so that the processor can mix them in parallel.
    for (; at + sizeof word < length; at += sizeof word, secret *= GOLDEN_RATIO) {
        memcpy(&word, key + at, sizeof word);
        sum += mix(secret ^ word);
    }
    word = 0;
    if (length >= sizeof word)
        memcpy(&word, key + length - sizeof word, sizeof word);
    else
        for (; at < length; at++)
            word = word << 8 | key[at];
    return (uint32_t)(sum + mix(secret ^ word));
}

// The slot that has the key, or else the free one where it belongs.
static inline TableSlot *probe(const Table *table, const void *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        TableSlot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->position)
            return slot;
        const TableEntry *entry = &table->entries[slot->position - 1];
        if (slot->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0)
            return slot;
    }
}

void table_reserve(Arena *arena, Table *table, size_t count) {
    if (count <= table->capacity)
        return;
    if (count > INT32_MAX)
        out_of_memory();
    Table grown = {.count = table->count,
                   .capacity = count > 2 * table->capacity + 4 ? count : 2 * table->capacity + 4,
                   .slot_count = 8};
    while (grown.slot_count <= grown.capacity + grown.capacity / 3)
        grown.slot_count *= 2;
    grown.entries = NEW_ARRAY(arena, TableEntry, grown.capacity);
    // A fresh page that is read before it is written faults twice.
    grown.slots = memset(NEW_ARRAY(arena, TableSlot, grown.slot_count), 0, grown.slot_count * sizeof(TableSlot));
    for (size_t i = 0; i < table->count; i++) {
        const TableEntry *entry = &table->entries[i];
        *probe(&grown, entry->key, entry->length, entry->hash) = (TableSlot){entry->hash, (uint32_t)i + 1};
        grown.entries[i] = *entry;
    }
    arena_release(arena, table->entries);
    arena_release(arena, table->slots);
    *table = grown;
}

void *table_find(const Table *table, const void *key, size_t length) {
    uint32_t position = table->count ? probe(table, key, length, hash_bytes(key, length))->position : 0;
    return position ? table->entries[position - 1].value : NULL;
}

static TableEntry *entry_for(Arena *arena, Table *table, const void *key, size_t length, uint32_t hash) {
    if (table->count == table->capacity)
        table_reserve(arena, table, table->count + 1);
    TableSlot *slot = probe(table, key, length, hash);
    if (!slot->position) {
        table->entries[table->count++] = (TableEntry){key, (uint32_t)length, hash, NULL};
        *slot = (TableSlot){hash, (uint32_t)table->count};
    }
    return &table->entries[slot->position - 1];
}

TableEntry *table_entry(Arena *arena, Table *table, const void *key, size_t length) {
    return entry_for(arena, table, key, length, hash_bytes(key, length));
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

void *table_get_at(const Table *table, const void *address) {
    return table_find(table, (const void *)&address, sizeof address);
}

void **table_slot_at(Arena *arena, Table *table, const void *address) {
    return &table_entry_copying(arena, table, (const void *)&address, sizeof address)->value;
}

TableKey table_prefetch(const Table *table, const char *name) {
    size_t length = strlen(name);
    TableKey key = {name, (uint32_t)length, hash_bytes(name, length)};
    if (table->slot_count)
        __builtin_prefetch(&table->slots[key.hash & (table->slot_count - 1)]);
    return key;
}

void **table_slot_for(Arena *arena, Table *table, TableKey key) {
    return &entry_for(arena, table, key.bytes, key.length, key.hash)->value;
}
