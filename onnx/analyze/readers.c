#include "onnx/analyze/readers.h"

const Readers *list_readers(Arena *arena, const Model *model) {
    Readers *readers = NEW_ARRAY(arena, Readers, model->value_count);
    EACH (graph, model->graphs)
        for (size_t i = 0; i < (*graph)->outputs.count; i++)
            PUSH(arena, readers[(*graph)->outputs.items[i]->id], (Reader){NULL, *graph, i});
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            for (size_t i = 0; i < dependency_count(*node); i++)
                if (dependency_at(*node, i))
                    PUSH(arena, readers[dependency_at(*node, i)->id], (Reader){*node, *graph, i});
    return readers;
}
