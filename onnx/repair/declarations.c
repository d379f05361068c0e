// Repairs of declared types and shapes. Functions are left alone, as their declarations bind no call.
#include "onnx/proto/import.h"
#include "onnx/repair/mender.h"
#include "onnx/rewrite/declare.h"

static bool is_stale_type(const Mender *m, const Declaration *declaration, const Fact *fact) {
    (void)m;
    return declared_type_clashes(declaration, fact);
}

// What a subgraph declares of an input describes only its first iteration.
static bool is_stale_shape(const Mender *m, const Declaration *declaration, const Fact *fact) {
    const Value *value = declaration->value;
    bool of_scalar = is_constant_called_scalar(declaration);
    return (value->origin != FROM_INPUT || !value->graph->owner) && declared_shape_clashes(declaration, fact) &&
           of_scalar == (m->rule == RULE_SHAPE_SCALAR_CONSTANT);
}

typedef bool (*Staleness)(const Mender *, const Declaration *, const Fact *);

static size_t renew_where(Mender *m, Staleness is_stale) {
    const Analysis *analysis = current_analysis(m);
    Arena scratch = {0};
    size_t count = 0;
    EACH (graph, m->model->graphs) {
        Declarations all = (*graph)->function ? (Declarations){0} : declarations_of(&scratch, *graph);
        EACH (each, all) {
            const Fact *fact = fact_of(analysis, (*each)->value);
            if ((*each)->value->graph == *graph && type_is_complete(&fact->type) && is_stale(m, *each, fact)) {
                renew_declaration(m->r, *each, !declared_shape_clashes(*each, fact));
                count++;
            }
        }
    }
    arena_free(&scratch);
    return count;
}

void renew_stale_types(Mender *m) {
    note_counted(m, "renewed ", renew_where(m, is_stale_type), "declared type", "");
}

// An analysis ignores declared shapes, so it holds on.
void renew_stale_shapes(Mender *m) {
    note_counted(m, "renewed ", renew_where(m, is_stale_shape), "declared shape", "");
    m->is_stale = false;
}

void unstate_negative_sizes(Mender *m) {
    Arena scratch = {0};
    size_t count = 0;
    EACH (graph, m->model->graphs) {
        Declarations all = m->model->has_negative_sizes ? declarations_of(&scratch, *graph) : (Declarations){0};
        EACH (declaration, all) {
            StatedShape shape = stated_shape(&scratch, *declaration);
            for (size_t axis = 0; axis < shape.rank; axis++)
                if (shape.sizes[axis].number < 0) {
                    shape.sizes[axis] = (StatedSize){SIZE_UNSTATED};
                    count++;
                }
            restate_shape(m->r, *declaration, shape);
        }
    }
    arena_free(&scratch);
    note_counted(m, "declared ", count, "negative size", " as unknown");
}
