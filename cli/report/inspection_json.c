// What `inspect` adds to a model in the JSON report.
#include "cli/report/report.h"

#include "onnx/analyze/loops.h"
#include "onnx/proto/metadata.h"

static cJSON *dim_json(Arena *arena, Dim dim) {
    return dim_is_constant(dim) ? json_integer(dim.value)
                                : json_string(dim_is_known(dim) ? dim_text(arena, dim) : NULL);
}

static cJSON *shape_json(Arena *arena, Shape shape) {
    cJSON *array = shape.ranked ? cJSON_CreateArray() : cJSON_CreateNull();
    for (int axis = 0; axis < shape.rank; axis++)
        cJSON_AddItemToArray(array, dim_json(arena, shape.dims[axis]));
    return array;
}

static void write_value(Sink *sink, const Analysis *analysis, const char *graph, const Value *value) {
    if (!value)
        return;
    Arena scratch = {0};
    const Type *type = &fact_of(analysis, value)->type;
    cJSON *object = cJSON_CreateObject();
    add_string(object, "graph", graph);
    add_string(object, "name", value->name);
    add_item(object, "type", json_string(type_string(&scratch, type)));
    add_item(object, "shape", shape_json(&scratch, type->shape));
    json_put(sink, NULL, object);
    arena_free(&scratch);
}

static void write_values(Sink *sink, Job *job) {
    json_open(sink, "values", '[');
    EACH (graph, job->model->graphs) {
        const char *path = graph_path(&job->arena, *graph);
        EACH (input, (*graph)->inputs)
            write_value(sink, job->analysis, path, *input);
        EACH (node, (*graph)->nodes)
            EACH (output, (*node)->outputs)
                write_value(sink, job->analysis, path, *output);
    }
    json_close(sink);
}

static void add_cost(cJSON *object, Arena *arena, Site *s, Dim macs) {
    static const char *const kinds[LOOP_KIND_COUNT] = {"parallel", "reduction", "window"};
    LoopNest nest;
    if (loop_nest_of(arena, s, &nest)) {
        cJSON *loops = cJSON_CreateObject(), *extents = cJSON_CreateObject();
        for (LoopKind kind = 0; kind < LOOP_KIND_COUNT; kind++) {
            cJSON *sizes = cJSON_CreateArray();
            EACH (loop, nest.loops)
                if (loop->kind == kind)
                    cJSON_AddItemToArray(sizes, dim_json(arena, loop->extent));
            add_integer(loops, kinds[kind], (int64_t)loop_count(&nest, kind));
            add_item(extents, kinds[kind], sizes);
        }
        add_item(object, "loop_extents", extents);
        add_item(object, "loops", loops);
    }
    if (dim_is_constant(macs))
        add_integer(object, "macs", macs.value);
}

static void write_node(Sink *sink, Job *job, const Node *node) {
    Arena scratch = {0};
    Location location = node_location(&scratch, node);
    cJSON *object = location_json(&location);
    add_string(object, "domain", node->domain);
    if (node->op)
        add_integer(object, "since_version", node->op->signature->since);
    Site site = site_of(job->analysis, node);
    Call call = shown_call(&scratch, &site);
    add_string(object, "pytorch_equivalent", call.equivalent);
    add_string(object, "pytorch_call", call.expression);
    add_string(object, "pytorch_note", call.note);
    if (job->inspection->cost && node->graph == job->model->graph)
        add_cost(object, &scratch, &site, job->inspection->cost->by_node[node->index]);
    json_put(sink, NULL, object);
    arena_free(&scratch);
}

static void write_requirements(Sink *sink, Job *job) {
    json_open(sink, "requires", '[');
    EACH (requirement, job->analysis->requirements) {
        Location location = node_location(&job->arena, requirement->node);
        cJSON *object = cJSON_CreateObject();
        add_string(object, "condition", condition_text(&job->arena, &requirement->condition));
        add_item(object, "location", location_json(&location));
        json_put(sink, NULL, object);
    }
    json_close(sink);
}

static cJSON *names_json(ValueList values, bool with_weights) {
    cJSON *array = cJSON_CreateArray();
    EACH (value, values)
        if (with_weights || !(*value)->tensor)
            cJSON_AddItemToArray(array, json_string((*value)->name));
    return array;
}

static cJSON *summary_json(Job *job) {
    const Inspection *inspection = job->inspection;
    cJSON *object = cJSON_CreateObject(), *operators = cJSON_CreateArray();
    add_string(object, "producer", job->model->producer);
    add_string(object, "producer_version", job->model->producer_version);
    add_item(object, "inputs", names_json(job->model->graph->inputs, false));
    add_item(object, "outputs", names_json(job->model->graph->outputs, true));
    add_item(object, "symbols", json_strings(job->model->dims->symbols));
    add_integer(object, "parameters", inspection->weights.elements);
    add_integer(object, "weight_bytes", inspection->weights.bytes);
    add_integer(object, "file_bytes", (int64_t)job->document.file.length);
    EACH (each, inspection->operators) {
        cJSON *entry = cJSON_CreateObject();
        add_string(entry, "name", each->name);
        add_integer(entry, "count", (int64_t)each->nodes);
        cJSON_AddItemToArray(operators, entry);
    }
    add_item(object, "operators", operators);
    return object;
}

void write_inspection_json(Sink *sink, Job *job) {
    json_put(sink, "summary", summary_json(job));
    write_requirements(sink, job);
    write_analysis_json(sink, job);
    write_values(sink, job);
    json_open(sink, "nodes", '[');
    EACH (graph, job->model->graphs)
        EACH (node, (*graph)->nodes)
            write_node(sink, job, *node);
    json_close(sink);
}
