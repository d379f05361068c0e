// Finding inputs on which the first model runs, and running the second on them.
#include "onnx/verify/messages.h"

// A table of features needs many rows to reach the leaves of a tree.
enum { TABLE_ROWS = 64 };

// Batch, length, image and cache. The first two serve most models. The others are for demands that no check can see.
static const SizeWish wishes[] = {
    {{2, 7, 64, 3}, true},    {{1, 12, 96, 5}, true}, {{3, 1, 128, 6}, false},  {{2, 16, 224, 0}, false},
    {{1, 64, 256, 0}, false}, {{1, 1, 32, 1}, false}, {{1, 512, 16, 0}, false}, {{4, 4, 4, 4}, false},
};

// The runtime's generators go on from run to run, and the first model may be run more often than the second.
static Outcome run_afresh(Verifier *v, Worker *worker, Role role, const Feeds *feeds) {
    if (draws_numbers(v->request->models[role].analysis->model))
        stop_worker(worker);
    return run_worker(worker, v->arena, feeds->models[role], v->outputs);
}

typedef struct {
    Verifier *v;
    Axes *axes;
    Worker worker;
    size_t wish; // The next to try.
    Draw draw;
    LIST(Bindings) tried;
    Outcome failure; // The first, or one that ends the search.
    Bindings failed_at;
    const char *lack; // Why no inputs could be made.
    bool is_over;
} Search;

bool is_poor(const Datum *output) {
    Census census = census_of(output);
    return census.nans || !census.count;
}

static size_t count_poor_outputs(const Verifier *v, const Datum *outputs) {
    size_t poor = 0;
    for (size_t i = 0; i < v->outputs.count; i++)
        poor += is_poor(&outputs[i]);
    return poor;
}

static void note_failure(Search *search, Outcome outcome, Bindings sizes) {
    search->is_over = !outcome.is_loaded || outcome.is_late;
    if (!search->failure.failure) {
        search->failure = outcome;
        search->failed_at = sizes;
    }
}

// Numbers that give NaN, or nothing, may be illegal, so tamer ones are tried too. False if none run.
static bool try_flavours(Search *search) {
    Verifier *v = search->v;
    Sample best = {.sizes = chosen_sizes(v->arena, search->axes)};
    size_t least_poor = SIZE_MAX;
    Flavour count = v->agreement->has_made_inputs ? FLAVOUR_COUNT : 1;
    for (Draw draw = search->draw; draw.flavour < count && least_poor && !search->is_over; draw.flavour++) {
        Feeds feeds = make_feeds(v->arena, v->request, search->axes, draw);
        if (feeds.failure) {
            search->lack = search->lack ? search->lack : feeds.failure;
            break;
        }
        Outcome outcome = run_afresh(v, &search->worker, BEFORE, &feeds);
        size_t poor = outcome.failure ? SIZE_MAX : count_poor_outputs(v, outcome.outputs);
        if (outcome.failure)
            note_failure(search, outcome, best.sizes);
        if (poor >= least_poor)
            continue;
        // The numbers that are given up may tell more about the other outputs.
        if (least_poor < v->outputs.count)
            PUSH(v->arena, v->samples, (Sample){best.feeds, best.sizes, {best.outputs[BEFORE]}, .is_spare = true});
        best = (Sample){feeds, best.sizes, {outcome.outputs}};
        least_poor = poor;
    }
    if (least_poor != SIZE_MAX)
        PUSH(v->arena, v->samples, best);
    return least_poor != SIZE_MAX;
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
static bool try_wishes(Search *search, size_t spared) {
    bool is_table =
        search->draw.run && listed_numbers(search->v->arena, search->v->request->models[BEFORE].analysis).count;
    search->tried.count = spared;
    for (size_t i = 0; i < COUNT(wishes) && !search->is_over; i++) {
        SizeWish wish = wishes[search->wish++ % COUNT(wishes)];
        wish.sizes[BATCH_AXIS] = is_table && !i ? TABLE_ROWS : wish.sizes[BATCH_AXIS];
        choose_sizes(search->axes, wish);
        if (are_new_sizes(search) && try_flavours(search))
            return true;
    }
    return false;
}

// With no second size, the second run has other numbers.
static bool try_second_run(Search *search, Axes *first) {
    Axes *others = search->axes;
    if (try_wishes(search, 1))
        return true;
    search->axes = first;
    bool has_run = try_flavours(search);
    search->axes = others;
    return has_run;
}

static void search_samples(Search *search) {
    Verifier *v = search->v;
    const char *chooser = first_switch(v->request);
    bool has_run = try_wishes(search, 0), is_one_sided = !has_run;
    search->draw.flips = !has_run;
    if (!(has_run || (chooser && try_wishes(search, 0))) || !v->agreement->has_made_inputs)
        return;
    search->tried.items[0] = search->tried.items[search->tried.count - 1];
    Axes *first = shun_chosen_sizes(search->axes);
    search->draw = (Draw){.run = 1, .flips = true};
    if (!try_second_run(search, first) && chooser) {
        is_one_sided = true;
        search->draw.flips = false;
        try_second_run(search, first);
    }
    if (is_one_sided)
        report_untried(v,
                       text(v->arena, "%s ran with only one value of '%s'", v->request->models[BEFORE].label, chooser));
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
        sample->outputs[AFTER] = outcome.failure ? NULL : outcome.outputs;
        if (outcome.failure && !sample->is_spare) {
            report_failure(v, AFTER, outcome, sample->sizes);
            break;
        }
    }
    stop_worker(&worker);
    return !outcome.failure;
}
