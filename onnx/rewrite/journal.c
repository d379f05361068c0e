#include "onnx/rewrite/journal.h"

Trial begin_trial(Journal *journal) {
    journal->open_trials++;
    return journal->entries.count;
}

void undo_trial(Journal *journal, Trial trial) {
    while (journal->entries.count > trial) {
        const JournalEntry *entry = &journal->entries.items[--journal->entries.count];
        memcpy(entry->address, &entry->saved, entry->size);
    }
    journal->open_trials--;
}

void keep_trial(Journal *journal) {
    if (!--journal->open_trials)
        journal->entries.count = 0;
}

void remember(Journal *journal, void *address, size_t size) {
    for (size_t done = 0; journal->open_trials && done < size; done += sizeof(uint64_t)) {
        JournalEntry entry = {(char *)address + done, 0,
                              size - done < sizeof(uint64_t) ? size - done : sizeof(uint64_t)};
        memcpy(&entry.saved, entry.address, entry.size);
        JournalEntry *earlier = journal->entries.items;
        PUSH(&journal->arena, journal->entries, entry);
        if (journal->entries.items != earlier)
            arena_release(&journal->arena, earlier);
    }
}

bool end_trial(Journal *journal, Trial trial, bool keeps) {
    if (keeps)
        keep_trial(journal);
    else
        undo_trial(journal, trial);
    return keeps;
}
