#include "onnx/base/output.h"

#include "onnx/base/path.h"
#include "onnx/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10, PROGRESS_BYTES = 16 << 20 };

struct Output {
    const char *path;
    char *draft; // NULL if the file is written directly, or the draft is gone.
    int descriptor, error;
    char *buffer;
    size_t buffered;
    uint64_t written;
    Output *next_draft;
};

static Output *volatile drafts;
static void (*progress_observer)(const char *, uint64_t, bool);

void on_output_progress(void (*observer)(const char *, uint64_t, bool)) {
    progress_observer = observer;
}

void output_fail(Output *output, int error) {
    if (!output->error)
        output->error = error;
}

int output_error(const Output *output) {
    return output->error;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void open_draft(Arena *arena, Output *output, mode_t mode) {
    char *name = (char *)text(arena, "%s/.onnxvet-XXXXXX", folder_of(arena, output->path));
    // No signal may come between making the draft and listing it for removal.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    output->descriptor = mkstemp(name);
    if (output->descriptor >= 0) {
        output->draft = name;
        output->next_draft = drafts;
        drafts = output;
        fchmod(output->descriptor, mode);
    } else
        output->error = errno;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static Output *open_output(Arena *arena, const char *path, bool keeps_link) {
    Output *output = NEW(arena, Output);
    *output = (Output){.path = path, .descriptor = -1, .buffer = arena_alloc(arena, BUFFER_BYTES, 1)};
    struct stat earlier;
    // Standard error may be a log, which a draft would replace.
    int standard = same_text(path, "-") ? STDOUT_FILENO : is_open_as(path, STDERR_FILENO) ? STDERR_FILENO : 0;
    bool exists = !standard && stat(path, &earlier) == 0;
    if (standard || (exists && !S_ISREG(earlier.st_mode))) {
        output->descriptor = standard ? dup(standard) : open(path, O_WRONLY | O_CLOEXEC);
        output->error = output->descriptor < 0 ? errno : 0;
        return output;
    }
    const char *target = exists && keeps_link ? resolved_path(arena, path) : NULL;
    output->path = target ? target : path;
    open_draft(arena, output, exists ? earlier.st_mode & 0777 : default_mode());
    return output;
}

Output *output_open(Arena *arena, const char *path) {
    return open_output(arena, path, true);
}

Output *output_open_here(Arena *arena, const char *path) {
    return open_output(arena, path, false);
}

static void flush(Output *output) {
    for (size_t done = 0; done < output->buffered && !output->error;) {
        ssize_t count = write(output->descriptor, output->buffer + done, output->buffered - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            output->error = errno;
    }
    output->written += output->buffered;
    output->buffered = 0;
    if (progress_observer && output->written && output->written % PROGRESS_BYTES == 0)
        progress_observer(output->path, output->written, false);
}

// How many of `wanted` bytes the buffer takes next.
static size_t room_for(Output *output, uint64_t wanted) {
    if (output->buffered == BUFFER_BYTES)
        flush(output);
    size_t room = BUFFER_BYTES - output->buffered;
    return wanted < room ? (size_t)wanted : room;
}

void output_write(Output *output, const void *bytes, size_t length) {
    for (size_t done = 0; done < length && !output->error;) {
        size_t count = room_for(output, length - done);
        memcpy(output->buffer + output->buffered, (const char *)bytes + done, count);
        output->buffered += count;
        done += count;
    }
}

void output_reserve(Output *output, uint64_t length) {
#ifdef FALLOC_FL_KEEP_SIZE
    // Linux writes faster into blocks that it has set aside. If it cannot, the writes will tell why.
    if (output->draft && !output->error && length >= BUFFER_BYTES)
        fallocate(output->descriptor, FALLOC_FL_KEEP_SIZE, (off_t)output_size(output), (off_t)length);
#else
    (void)output;
    (void)length;
#endif
}

void output_copy(Output *output, int source, uint64_t offset, uint64_t length) {
    output_reserve(output, length);
    for (uint64_t done = 0; done < length && !output->error;) {
        size_t room = room_for(output, length - done);
        ssize_t count = pread(source, output->buffer + output->buffered, room, (off_t)(offset + done));
        if (count > 0) {
            output->buffered += (size_t)count;
            done += (uint64_t)count;
        } else if (count == 0 || errno != EINTR)
            output_fail(output, count ? errno : EIO);
    }
}

void output_copy_file(Output *output, const char *path) {
    int source = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (source >= 0 && fstat(source, &status) == 0)
        output_copy(output, source, 0, (uint64_t)status.st_size);
    else
        output_fail(output, errno);
    if (source >= 0)
        close(source);
}

uint64_t output_size(const Output *output) {
    return output->written + output->buffered;
}

void output_align(Output *output, uint64_t alignment) {
    while (output_size(output) % alignment && !output->error)
        output_write(output, "", 1);
}

int output_finish(Output *output, bool durable) {
    if (output->descriptor < 0)
        return output->error;
    flush(output);
    if (durable && output->draft && !output->error && fsync(output->descriptor) != 0)
        output->error = errno;
    if (close(output->descriptor) != 0)
        output_fail(output, errno);
    output->descriptor = -1;
    if (progress_observer)
        progress_observer(output->path, output->written, true);
    return output->error;
}

static void forget_draft(Output *output) {
    Output *volatile *link = &drafts;
    while (*link != output)
        link = &(*link)->next_draft;
    *link = output->next_draft;
    output->draft = NULL;
}

int output_commit(Output *output) {
    if (output_finish(output, false) == 0 && output->draft) {
        if (rename(output->draft, output->path) == 0)
            forget_draft(output);
        else
            output->error = errno;
    }
    output_discard(output);
    return output->error;
}

void output_discard(Output *output) {
    if (output->descriptor >= 0)
        close(output->descriptor);
    output->descriptor = -1;
    if (output->draft) {
        unlink(output->draft);
        forget_draft(output);
    }
}

void discard_all_outputs(void) {
    for (const Output *output = drafts; output; output = output->next_draft)
        unlink(output->draft);
}
