// Finding inputs on which the first model runs, and running the second on them.
#include "onnx/verify/verifier.h"

enum { LISTED_SIZES = 6, REASON_BYTES = 400 };

// Batch, length, image and cache. The first two serve most models. The others are for demands that no check can see.
static const SizeWish wishes[] = {
    {{2, 7, 64, 3}, true},    {{1, 12, 96, 5}, true}, {{3, 1, 128, 6}, false},  {{2, 16, 224, 0}, false},
    {{1, 64, 256, 0}, false}, {{1, 1, 32, 1}, false}, {{1, 512, 16, 0}, false}, {{4, 4, 4, 4}, false},
};

static const char give_inputs[] = "give inputs on which it runs, with --input NAME=FILE.npy";

const char *run_text(Arena *arena, const Agreement *agreement, Bindings sizes) {
    if (!agreement->has_made_inputs)
        return agreement->given.count ? "on the given inputs" : "without inputs";
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < sizes.count && i < LISTED_SIZES; i++)
        append(&out, "%s%s=%lld", i ? ", " : "at ", sizes.items[i].symbol, (long long)sizes.items[i].size);
    if (sizes.count > LISTED_SIZES)
        append(&out, " and %s", counted(arena, sizes.count - LISTED_SIZES, "more size"));
    return sizes.count ? buffer_text(&out) : "on random inputs";
}

void report_unverified(Verifier *v, const char *reason, const char *help) {
    v->agreement->conclusion = NOT_VERIFIED;
    findings_add(v->findings, (Finding){.rule = RULE_COMPARE_UNVERIFIED,
                                        .message = text(v->arena, "not verified: %s", reason),
                                        .help = help});
}

// The runtime's words name our temporary file, and the places in its own source.
static const char *plain_reason(Verifier *v, const char *reason) {
    static const char loading[] = " failed:";
    const char *after_file = starts_with(reason, "Load model from ") ? strstr(reason, loading) : NULL;
    Buffer out = {.arena = v->arena};
    for (const char *at = after_file ? after_file + strlen(loading) : reason; *(at += strspn(at, " \n"));) {
        size_t length = strcspn(at, " \n");
        bool is_source = *at == '/' && memmem(at, length, "/onnxruntime/", strlen("/onnxruntime/"));
        const char *signature = is_source ? strchr(at, ')') : NULL;
        if (!is_source)
            append(&out, "%s%.*s", out.length ? " " : "", (int)length, at);
        at += signature && strstr(at, "::") && strstr(at, "::") < signature ? (size_t)(signature + 1 - at) : length;
    }
    if (out.length <= REASON_BYTES)
        return buffer_text(&out);
    return text(v->arena, "%.*s ... %s", REASON_BYTES / 2, out.data, out.data + out.length - REASON_BYTES / 2);
}

static void report_failure(Verifier *v, Role role, Outcome outcome, Bindings sizes) {
    const Verification *request = v->request;
    const char *label = request->models[role].label, *reason = plain_reason(v, outcome.failure);
    const char *deed = outcome.is_loaded ? text(v->arena, "run %s %s", label, run_text(v->arena, v->agreement, sizes))
                                         : text(v->arena, "load %s", label);
    report_unverified(v, text(v->arena, "ONNX Runtime %s cannot %s: %s", request->engine.version, deed, reason),
                      outcome.is_late ? "allow more with --timeout SECONDS, or give smaller inputs with --input"
                      : !outcome.is_loaded
                          ? "'onnxvet targets MODEL' tells which releases load it; name one with --runtime"
                      : role == BEFORE ? give_inputs
                                       : text(v->arena, "%s runs on these inputs", request->models[BEFORE].label));
}

static Worker worker_for(Verifier *v, Role role, Probe *probe) {
    probe->subject = &v->request->models[role];
    probe->folder = v->folder;
    return (Worker){v->arena, &v->request->engine, write_probe, probe};
}

// The runtime's generators go on from run to run, and the first model may be run more often than the second.
static Outcome run_afresh(Verifier *v, Worker *worker, Role role, const Feeds *feeds) {
    if (draws_numbers(v->request->models[role].analysis->model))
        stop_worker(worker);
    return run_worker(worker, v->arena, feeds->models[role], v->outputs);
}

const Datum *run_probe(Verifier *v, Arena *arena, Role role, Probe probe, NamedData inputs) {
    Names wanted = {0};
    EACH (tap, probe.taps)
        PUSH(arena, wanted, (*tap)->name);
    Worker worker = worker_for(v, role, &probe);
    Outcome outcome = run_worker(&worker, arena, inputs, wanted);
    stop_worker(&worker);
    return outcome.failure ? NULL : outcome.outputs;
}

typedef struct {
    Verifier *v;
    Axes *axes;
    Worker worker;
    size_t wish; // The next to try.
    LIST(Bindings) tried;
    Outcome failure; // The first, or one that ends the search.
    Bindings failed_at;
    const char *lack; // Why no inputs could be made.
    bool is_over;
} Search;

static size_t count_poor_outputs(const Verifier *v, const Datum *outputs) {
    size_t poor = 0;
    for (size_t i = 0; i < v->outputs.count; i++) {
        Census census = census_of(&outputs[i]);
        poor += census.nans || !census.count;
    }
    return poor;
}

static void note_failure(Search *search, Outcome outcome, Bindings sizes) {
    search->is_over = !outcome.is_loaded || outcome.is_late;
    if (!search->failure.failure) {
        search->failure = outcome;
        search->failed_at = sizes;
    }
}

// Numbers that give NaN, or nothing, may be illegal, so tamer ones are tried too.
static void try_flavours(Search *search) {
    Verifier *v = search->v;
    Sample best = {.sizes = chosen_sizes(v->arena, search->axes)};
    size_t least_poor = SIZE_MAX;
    Flavour count = v->agreement->has_made_inputs ? FLAVOUR_COUNT : 1;
    for (Flavour flavour = 0; flavour < count && least_poor && !search->is_over; flavour++) {
        Feeds feeds = make_feeds(v->arena, v->request, search->axes, flavour, v->samples.count);
        if (feeds.failure) {
            search->lack = search->lack ? search->lack : feeds.failure;
            break;
        }
        Outcome outcome = run_afresh(v, &search->worker, BEFORE, &feeds);
        size_t poor = outcome.failure ? SIZE_MAX : count_poor_outputs(v, outcome.outputs);
        if (outcome.failure)
            note_failure(search, outcome, best.sizes);
        else if (poor < least_poor) {
            best = (Sample){feeds, best.sizes, {outcome.outputs}};
            least_poor = poor;
        }
    }
    if (least_poor != SIZE_MAX)
        PUSH(v->arena, v->samples, best);
}

static bool are_new_sizes(Search *search) {
    Bindings sizes = chosen_sizes(search->v->arena, search->axes);
    EACH (earlier, search->tried) {
        size_t same = 0;
        while (same < sizes.count && earlier->items[same].size == sizes.items[same].size)
            same++;
        if (same == sizes.count)
            return false;
    }
    PUSH(search->v->arena, search->tried, sizes);
    return true;
}

// False if no wish leads to a run.
static bool add_sample(Search *search) {
    size_t count = search->v->samples.count;
    for (; search->wish < COUNT(wishes) && search->v->samples.count == count && !search->is_over; search->wish++) {
        choose_sizes(search->axes, wishes[search->wish]);
        if (are_new_sizes(search))
            try_flavours(search);
    }
    return search->v->samples.count > count;
}

static void search_samples(Search *search) {
    if (!add_sample(search) || !search->v->agreement->has_made_inputs)
        return;
    Axes *first = shun_chosen_sizes(search->axes);
    // With no second size, the second run has other numbers.
    if (!add_sample(search)) {
        search->axes = first;
        try_flavours(search);
    }
}

bool run_first_model(Verifier *v) {
    Probe probe = {0};
    Search search = {v, .worker = worker_for(v, BEFORE, &probe)};
    search.axes = match_axes(v->arena, v->request, &search.lack);
    if (search.axes)
        search_samples(&search);
    stop_worker(&search.worker);
    if (v->samples.count)
        return true;
    if (search.failure.failure)
        report_failure(v, BEFORE, search.failure, search.failed_at);
    else
        report_unverified(v, search.lack, search.axes ? "give it with --input NAME=FILE" : NULL);
    return false;
}

bool run_second_model(Verifier *v) {
    Probe probe = {0};
    Worker worker = worker_for(v, AFTER, &probe);
    Outcome outcome = {0};
    EACH (sample, v->samples) {
        outcome = run_afresh(v, &worker, AFTER, &sample->feeds);
        sample->outputs[AFTER] = outcome.outputs;
        if (outcome.failure) {
            report_failure(v, AFTER, outcome, sample->sizes);
            break;
        }
    }
    stop_worker(&worker);
    return !outcome.failure;
}
