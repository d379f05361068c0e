// What `inspect` adds to a model in the JSON report.
#include "cli/report/report.h"

#include "cli/report/operands.h"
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

static void add_value(cJSON *object, Arena *arena, const Analysis *analysis, const Value *value) {
    const Type *type = &fact_of(analysis, value)->type;
    add_string(object, "name", value->name);
    add_item(object, "type", json_string(type_string(arena, type)));
    add_item(object, "shape", shape_json(arena, type->shape));
}

static void write_value(Sink *sink, const Analysis *analysis, const char *graph, const Value *value) {
    if (!value)
        return;
    Arena scratch = {0};
    cJSON *object = cJSON_CreateObject();
    add_string(object, "graph", graph);
    add_value(object, &scratch, analysis, value);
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

static void write_value_once(Sink *sink, Job *job, bool *is_written, const Value *value) {
    if (!value || is_written[value->id])
        return;
    is_written[value->id] = true;
    write_value(sink, job->analysis, graph_path(&job->arena, value->graph), value);
}

static void write_focused_values(Sink *sink, Job *job, const Focus *focus) {
    bool *is_written = NEW_ARRAY(&job->arena, bool, job->model->value_count);
    json_open(sink, "values", '[');
    EACH (place, focus->places)
        write_value_once(sink, job, is_written, place->value);
    EACH (neighbour, focus->nearest_first) {
        const Node *node = (*neighbour)->node;
        for (size_t i = 0; i < dependency_count(node); i++)
            write_value_once(sink, job, is_written, dependency_at(node, i));
        EACH (output, node->outputs)
            write_value_once(sink, job, is_written, *output);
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

static cJSON *operands_json(Values values) {
    cJSON *array = cJSON_CreateArray();
    EACH (value, values)
        cJSON_AddItemToArray(array, json_string(*value ? (*value)->name : ""));
    return array;
}

static cJSON *weights_json(Arena *arena, const Analysis *analysis, const Node *node) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < node->inputs.count; i++) {
        const Value *value = node->inputs.items[i];
        if (!value || !is_weight(value))
            continue;
        cJSON *object = cJSON_CreateObject();
        add_integer(object, "input", (int64_t)i);
        add_value(object, arena, analysis, value);
        if (weight_bytes(analysis, value) >= 0)
            add_integer(object, "bytes", weight_bytes(analysis, value));
        cJSON_AddItemToArray(array, object);
    }
    return array;
}

static void add_operands(cJSON *object, Arena *arena, const Analysis *analysis, const Node *node) {
    add_item(object, "inputs", operands_json(node->inputs));
    add_item(object, "outputs", operands_json(node->outputs));
    add_item(object, "weights", weights_json(arena, analysis, node));
    if (node->regions)
        add_item(object, "captures",
                 operands_json((Values){node->regions->captures.items, node->regions->captures.count}));
}

static cJSON *attributes_json(Arena *arena, const Model *model, const Node *node) {
    cJSON *array = cJSON_CreateArray();
    EACH (attribute, node->attributes) {
        cJSON *object = cJSON_CreateObject();
        add_string(object, "name", attribute->name);
        add_string(object, "type", attribute_type_name(attribute->type));
        add_string(object, "text", attribute_detail(arena, model, attribute));
        cJSON_AddItemToArray(array, object);
    }
    return array;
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
    add_operands(object, &scratch, job->analysis, node);
    if (job->inspection->focus) {
        add_item(object, "attributes", attributes_json(&scratch, job->model, node));
        add_integer(object, "steps", (int64_t)as_neighbour(job->inspection->focus, node)->steps);
    }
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

static void write_matches(Sink *sink, Job *job, Places places) {
    json_open(sink, "matches", '[');
    EACH (place, places) {
        Location location = place->node ? node_location(&job->arena, place->node)
                                        : (Location){.graph = graph_path(&job->arena, place->value->graph)};
        location.value = place->value ? place->value->name : NULL;
        json_put(sink, NULL, location_json(&location));
    }
    json_close(sink);
}

void write_inspection_json(Sink *sink, Job *job) {
    const Focus *focus = job->inspection->focus;
    json_put(sink, "summary", summary_json(job));
    write_requirements(sink, job);
    if (focus) {
        write_matches(sink, job, focus->places);
        write_focused_values(sink, job, focus);
    } else {
        write_analysis_json(sink, job);
        write_values(sink, job);
    }
    json_open(sink, "nodes", '[');
    EACH (graph, job->model->graphs)
        EACH (node, (*graph)->nodes)
            if (!focus || as_neighbour(focus, *node))
                write_node(sink, job, *node);
    json_close(sink);
}
