// Each answer of the child starts with a string: why it failed, or nothing.
#include "onnx/run/worker.h"

#include "onnx/run/session.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void answer(Worker *worker, const Session *session) {
    write_string(worker->outgoing, bytes_of(!session->failure   ? ""
                                            : *session->failure ? session->failure
                                                                : "it gives no reason"));
}

static bool read_names(Arena *arena, FILE *stream, Names *names) {
    size_t count;
    if (!read_count(stream, &count))
        return false;
    for (Bytes name; names->count < count && read_string(arena, stream, &name);)
        PUSH(arena, *names, name.data);
    return names->count == count;
}

static bool serve_run(Worker *worker, Session session) {
    Names wanted = {0}, fed = {0};
    NamedData inputs = {0};
    if (!read_names(session.arena, worker->incoming, &wanted) || !read_names(session.arena, worker->incoming, &fed))
        return false;
    EACH (name, fed) {
        Datum datum;
        if (!read_datum(session.arena, worker->incoming, &datum))
            return false;
        PUSH(session.arena, inputs, (NamedDatum){*name, datum});
    }
    const Datum *outputs = run_session(&session, inputs, wanted);
    answer(worker, &session);
    for (size_t i = 0; i < wanted.count && !session.failure; i++)
        write_datum(worker->outgoing, &outputs[i]);
    arena_free(session.arena);
    return true;
}

_Noreturn static void serve(Worker *worker) {
    Arena arena = {0};
    Session session = {&arena};
    setenv("ORT_DISABLE_TELEMETRY", "1", true);
    load_library(&session, worker->engine->library);
    const char *path = worker->prepare && !session.failure ? worker->prepare(worker->context, &session.failure) : NULL;
    if (path)
        load_into_session(&session, path);
    answer(worker, &session);
    if (!session.failure)
        write_string(worker->outgoing, bytes_of(session.version));
    while (fflush(worker->outgoing) == 0 && !session.failure && serve_run(worker, session))
        continue;
    _exit(0);
}

static int end_child(Worker *worker) {
    int status = stop_child(worker->child);
    fclose(worker->incoming);
    fclose(worker->outgoing);
    worker->incoming = worker->outgoing = NULL;
    return status;
}

void stop_worker(Worker *worker) {
    if (worker->incoming)
        end_child(worker);
}

// The answer did not come whole.
static void lose_child(Worker *worker, Outcome *outcome) {
    outcome->is_late = ferror(worker->incoming) && errno == EAGAIN;
    int status = end_child(worker);
    if (outcome->is_late)
        outcome->failure = text(worker->arena, "it gave no answer within %s",
                                counted(worker->arena, (size_t)worker->engine->patience, "second"));
    else if (!WIFSIGNALED(status))
        outcome->failure = text(worker->arena, "it ended with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL)
        outcome->failure = "it was killed, perhaps for lack of memory";
    else
        outcome->failure = text(worker->arena, "it crashed (%s)", strsignal(WTERMSIG(status)));
}

static bool read_answer(Worker *worker, Outcome *outcome) {
    Bytes failure;
    if (!read_string(worker->arena, worker->incoming, &failure))
        lose_child(worker, outcome);
    else if (failure.length)
        outcome->failure = failure.data;
    return !outcome->failure;
}

static bool open_streams(Worker *worker) {
    worker->incoming = fdopen(dup(worker->child.socket), "r");
    worker->outgoing = worker->incoming ? fdopen(dup(worker->child.socket), "w") : NULL;
    if (worker->incoming && !worker->outgoing) {
        fclose(worker->incoming);
        worker->incoming = NULL;
    }
    return worker->outgoing;
}

// Gives the runtime's version, or NULL.
static const char *start_worker(Worker *worker, Outcome *outcome) {
    worker->child = start_child();
    if (worker->child.id < 0 || !open_streams(worker)) {
        if (worker->child.id == 0)
            _exit(EXIT_FAILURE);
        outcome->failure = text(worker->arena, "no process can be started for it: %s", strerror(errno));
        if (worker->child.id > 0)
            stop_child(worker->child);
        return NULL;
    }
    if (worker->child.id == 0)
        serve(worker);
    struct timeval patience = {.tv_sec = (time_t)worker->engine->patience};
    setsockopt(worker->child.socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(worker->child.socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    Bytes version = {0};
    if (!read_answer(worker, outcome))
        stop_worker(worker);
    else if (!read_string(worker->arena, worker->incoming, &version))
        lose_child(worker, outcome);
    return outcome->failure ? NULL : version.data;
}

const char *try_engine(Arena *arena, Engine *engine) {
    Worker worker = {arena, engine};
    Outcome outcome = {0};
    engine->version = start_worker(&worker, &outcome);
    stop_worker(&worker);
    return outcome.failure;
}

static void send_request(FILE *stream, NamedData inputs, Names wanted) {
    write_count(stream, wanted.count);
    EACH (name, wanted)
        write_string(stream, bytes_of(*name));
    write_count(stream, inputs.count);
    EACH (input, inputs)
        write_string(stream, bytes_of(input->name));
    EACH (input, inputs)
        write_datum(stream, &input->datum);
    fflush(stream);
}

Outcome run_worker(Worker *worker, Arena *arena, NamedData inputs, Names wanted) {
    Outcome outcome = {0};
    if (!worker->incoming && !start_worker(worker, &outcome))
        return outcome;
    outcome.is_loaded = true;
    send_request(worker->outgoing, inputs, wanted);
    if (!read_answer(worker, &outcome))
        return outcome;
    Datum *outputs = NEW_ARRAY(arena, Datum, wanted.count);
    for (size_t i = 0; i < wanted.count && !outcome.failure; i++)
        if (!read_datum(arena, worker->incoming, &outputs[i]))
            lose_child(worker, &outcome);
    outcome.outputs = outputs;
    return outcome;
}
