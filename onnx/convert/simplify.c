// The pass for --simplify: inference and patterns in turn, until nothing changes.
#include "onnx/simplify/simplify.h"
#include "onnx/check/dead.h"
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/declare.h"

bool wants_simplifying(const Pipeline *p) {
    return p->goal.simplify;
}

bool wants_simplifying_again(const Pipeline *p) {
    return p->conversion->simplified && (p->goal.precision || wants_opsets(p));
}

static void run_rounds(Pipeline *p, Simplified *done) {
    Simplifier *sim = open_simplifier(p->r, p->is_at_goal ? p->goal.targets : (Targets){0}, p->goal.skipped,
                                      p->goal.precision == ELEMENT_FLOAT16 && !p->conversion->precision, done);
    remove_dead(sim);
    int round = 0;
    while (infer_by_proof(p) && round < MAX_SIMPLIFYING_ROUNDS && (remove_dead(sim) || apply_patterns(sim)))
        round++;
    if (round == MAX_SIMPLIFYING_ROUNDS || has_met_limit(sim))
        record_change(p, NULL, "met a limit on the work of one run; simplifying the output again may remove more");
    close_simplifier(sim);
}

void simplify(Pipeline *p) {
    const char *obstacle = user_of_names(p->model);
    if (obstacle) {
        record_change(p, NULL, text(p->arena, "simplified nothing, as %s refer to values by name", obstacle));
        return;
    }
    Simplified *done = p->conversion->simplified;
    if (!done) {
        done = p->conversion->simplified = NEW(&p->model->document->arena, Simplified);
        done->before = bulk_of(p->model);
    }
    if (p->model->ir_version <= OLDEST_IR_VERSION)
        leave_oldest_ir_version(p);
    pin_spared(p, !p->conversion->precision);
    run_rounds(p, done);
    pin_spared(p, false);
    if (done->patterns.count)
        drop_false_sizes(p->r);
    done->after = bulk_of(p->model);
}
