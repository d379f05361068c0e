#include "onnx/analyze/focus.h"

#include "onnx/analyze/weights.h"

static void reach(Arena *arena, Focus *focus, Neighbour found) {
    Neighbour *known = &focus->by_node[found.node->id];
    if (!known->node && found.steps <= focus->most_steps) {
        *known = found;
        PUSH(arena, focus->nearest_first, known);
    } else if (known->side == SIDE_BESIDE && known->steps == found.steps) {
        known->side = found.side;
    }
}

static Neighbour step(const Neighbour *from, const Node *to, Side way) {
    return (Neighbour){to, from->steps + 1, from->side == SIDE_HERE || from->side == way ? way : SIDE_BESIDE};
}

static void reach_readers(Arena *arena, Focus *focus, const Neighbour *from, const Value *value) {
    EACH (reader, focus->readers[value->id])
        if (reader->node)
            reach(arena, focus, step(from, reader->node, SIDE_AFTER));
}

static void reach_around(Arena *arena, Focus *focus, const Neighbour *from) {
    for (size_t i = 0; i < dependency_count(from->node); i++) {
        const Value *value = dependency_at(from->node, i);
        if (value && value->producer && !is_weight(value))
            reach(arena, focus, step(from, value->producer, SIDE_BEFORE));
    }
    EACH (output, from->node->outputs)
        if (*output)
            reach_readers(arena, focus, from, *output);
}

const Focus *focus_on(const Model *model, Places places, size_t most_steps) {
    Arena *arena = model->arena;
    Focus *focus = NEW(arena, Focus);
    *focus = (Focus){places, most_steps, .by_node = NEW_ARRAY(arena, Neighbour, model->node_count),
                     .readers = list_readers(arena, model)};
    EACH (place, places)
        if (place->node)
            reach(arena, focus, (Neighbour){place->node});
    EACH (place, places)
        if (!place->node)
            reach_readers(arena, focus, &(Neighbour){0}, place->value);
    for (size_t i = 0; i < focus->nearest_first.count; i++)
        reach_around(arena, focus, focus->nearest_first.items[i]);
    return focus;
}

const bool *nearest_nodes(const Model *model, const Focus *focus, size_t count) {
    bool *marks = NEW_ARRAY(model->arena, bool, model->node_count);
    for (size_t i = 0; i < count; i++)
        marks[focus->nearest_first.items[i]->node->id] = true;
    return marks;
}
