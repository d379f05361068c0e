// Undo: while a trial is open, each write to the graph first notes what it overwrites.
#pragma once

#include "onnx/base/list.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    void *address;
    uint64_t saved;
    size_t size;
} JournalEntry;

// Ready for use when zeroed.
typedef struct {
    Arena arena;
    LIST(JournalEntry) entries;
    int open_trials;
} Journal;

// The count of entries when it began.
typedef size_t Trial;

// Trials nest. Each ends by one of the calls below, the innermost first.
Trial begin_trial(Journal *journal);
void undo_trial(Journal *journal, Trial trial);
// An enclosing trial can still undo what is kept.
void keep_trial(Journal *journal);
// One or the other. Gives `keeps` back.
bool end_trial(Journal *journal, Trial trial, bool keeps);

void remember(Journal *journal, void *address, size_t size);

// Assigns to a field, so that it can be undone.
#define SET(journal, field, ...)                                                                                       \
    do {                                                                                                               \
        __typeof__(field) assigned = __VA_ARGS__, *place = &(field);                                                   \
        if (memcmp((const void *)place, (const void *)&assigned, sizeof assigned) != 0)                                \
            remember(journal, (void *)place, sizeof assigned);                                                         \
        *place = assigned;                                                                                             \
    } while (0)
// Appends to a list, likewise. Only its count is restored: the items before it survive the list's growing.
#define APPEND(journal, arena, list, ...)                                                                              \
    do {                                                                                                               \
        remember(journal, &(list).count, sizeof(size_t));                                                              \
        PUSH(arena, list, __VA_ARGS__);                                                                                \
    } while (0)
