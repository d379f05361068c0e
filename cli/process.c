#include "cli/process.h"

#include "cli/usage.h"
#include "onnx/base/output.h"
#include "onnx/proto/pieces.h"

#include <cJSON.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 300, REDRAW_MS = 100, PROGRESS_COLUMNS = 78 };

static int64_t next_progress_ms;
static bool on_terminal, progress_shown;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void show_progress(const char *format, ...) {
    if (!on_terminal || now_ms() < next_progress_ms)
        return;
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *cut = text(&arena, "%.*s", PROGRESS_COLUMNS, text_from_list(&arena, format, arguments));
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "\r%s\033[K", printable(&arena, cut));
    arena_free(&arena);
    progress_shown = true;
    next_progress_ms = now_ms() + REDRAW_MS;
}

void clear_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void observe_output(const char *path, uint64_t bytes, bool done) {
    if (done)
        clear_progress();
    else
        show_progress("%llu MiB written to %s", (unsigned long long)(bytes >> 20), path);
}

static void observe_reading(uint64_t bytes) {
    show_progress("%llu MiB of weights read", (unsigned long long)(bytes >> 20));
}

_Noreturn static void give_up(const char *message) {
    discard_all_outputs(); // NOLINT(bugprone-signal-handler): it calls only unlink.
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(EXIT_UNUSABLE);
}

static void give_up_for_memory(void) {
    give_up("onnxvet: out of memory; no output was written\n");
}

static void end_by_signal(int number) {
    if (number == SIGBUS)
        give_up("onnxvet: the model's file shrank or failed while it was being read\n");
    discard_all_outputs(); // NOLINT(bugprone-signal-handler): it calls only unlink.
    signal(number, SIG_DFL);
    raise(number);
}

static void *allocate_for_json(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        out_of_memory();
    return memory;
}

void guard_process(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGBUS};
    for (size_t i = 0; i < COUNT(endings); i++)
        if (signal(endings[i], end_by_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    // A closed pipe or a file that is too large then shows as a failed write.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    on_out_of_memory(give_up_for_memory);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    on_output_progress(observe_output);
    on_reading_progress(observe_reading);
    on_terminal = isatty(STDERR_FILENO);
    next_progress_ms = now_ms() + PATIENCE_MS;
}
