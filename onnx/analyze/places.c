#include "onnx/analyze/places.h"

#include "onnx/base/limits.h"

#include <stdlib.h>
#include <strings.h>

enum { OFFERED_NAMES = 5 };

// An undefined value is in none of its graph's lists, so it is found through what reads it.
static void add_undefined(Arena *arena, Places *places, bool *listed, const Value *value) {
    if (!value || value->origin != FROM_NOWHERE || listed[value->id])
        return;
    listed[value->id] = true;
    PUSH(arena, *places, (Place){.value = value});
}

// Those of one node are adjacent.
static Places all_places(Arena *arena, const Model *model) {
    Places places = {0};
    bool *listed = NEW_ARRAY(arena, bool, model->value_count);
    EACH (graph, model->graphs) {
        EACH (input, (*graph)->inputs)
            PUSH(arena, places, (Place){.value = *input});
        EACH (initializer, (*graph)->initializers)
            if ((*initializer)->origin == FROM_INITIALIZER)
                PUSH(arena, places, (Place){.value = *initializer});
        EACH (node, (*graph)->nodes) {
            EACH (input, (*node)->inputs)
                add_undefined(arena, &places, listed, *input);
            EACH (output, (*node)->outputs)
                if (*output)
                    PUSH(arena, places, (Place){*node, *output});
            PUSH(arena, places, (Place){.node = *node});
        }
        EACH (output, (*graph)->outputs)
            add_undefined(arena, &places, listed, *output);
    }
    return places;
}

static const char *place_name(const Place *place) {
    return place->value ? place->value->name : place->node->name;
}

const char *node_address(Arena *arena, const Node *node) {
    return text(arena, "%s#%u", graph_path(arena, node->graph), node->index);
}

static Places places_at_address(Arena *arena, const Model *model, const char *address) {
    Places found = {0};
    const char *sign = strrchr(address, '#');
    size_t index = sign ? strtoul(sign + 1, NULL, 10) : SIZE_MAX;
    EACH (graph, model->graphs) {
        Arena scratch = {0};
        if (index < (*graph)->nodes.count && same_text(node_address(&scratch, (*graph)->nodes.items[index]), address))
            PUSH(arena, found, (Place){.node = (*graph)->nodes.items[index]});
        arena_free(&scratch);
    }
    return found;
}

Places places_named(Arena *arena, const Model *model, const char *name) {
    Arena scratch = {0};
    Places all = all_places(&scratch, model), found = {0};
    EACH (place, all) {
        bool repeats_node = found.count && place->node && place->node == found.items[found.count - 1].node;
        if (!repeats_node && same_text(place_name(place), name))
            PUSH(arena, found, *place);
    }
    arena_free(&scratch);
    return found.count ? found : places_at_address(arena, model, name);
}

static bool has_part(const char *whole, const char *part) {
    size_t length = strnlen(part, MAX_COMPARED_NAME_BYTES + 1);
    for (; length <= MAX_COMPARED_NAME_BYTES && *whole; whole++)
        if (strncasecmp(whole, part, length) == 0)
            return true;
    return false;
}

// Lower is likelier, and SIZE_MAX is no likeness at all. Users misspell a name, give a part of it, or give the
// operator.
static size_t unlikeness(const Place *place, const char *wanted) {
    const char *name = place_name(place);
    if (!*name)
        return SIZE_MAX;
    if (has_part(name, wanted))
        return strlen(name) - strlen(wanted);
    Nearest nearest = {.wanted = wanted};
    nearest_offer(&nearest, name);
    if (nearest.best)
        return nearest.distance;
    bool stands_for_node = place->node && (!place->value || !*place->node->name);
    return stands_for_node && strcasecmp(place->node->op_type, wanted) == 0 ? SIZE_MAX - 1 : SIZE_MAX;
}

Names similar_names(Arena *arena, const Model *model, const char *name) {
    Arena scratch = {0};
    Places all = all_places(&scratch, model);
    size_t *scores = NEW_ARRAY(&scratch, size_t, all.count);
    for (size_t i = 0; i < all.count; i++)
        scores[i] = unlikeness(&all.items[i], name);
    Names names = {0};
    while (all.count && names.count < OFFERED_NAMES) {
        size_t best = 0;
        for (size_t i = 1; i < all.count; i++)
            best = scores[i] < scores[best] ? i : best;
        if (scores[best] == SIZE_MAX)
            break;
        PUSH(arena, names, place_name(&all.items[best]));
        for (size_t i = 0; i < all.count; i++)
            if (same_text(place_name(&all.items[i]), place_name(&all.items[best])))
                scores[i] = SIZE_MAX;
    }
    arena_free(&scratch);
    return names;
}
