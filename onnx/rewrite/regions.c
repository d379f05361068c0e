// The subgraphs that adapters make.
#include "onnx/rewrite/building.h"

Values open_region(Builder *b, const Type *input_types, size_t count) {
    Rewriter *r = b->replacer->r;
    Replacing *current = &b->replacer->current;
    Graph *graph =
        new_subgraph(r, current->origin->graph, fresh_name_of_kind(&r->names, current->origin->op_type, "body"));
    current->region = COPY_ARRAY(b->arena, Region, (&(Region){graph, current->region}), 1);
    for (size_t i = 0; i < count; i++)
        add_input(r, graph, new_local(b->replacer, "argument", (Fact){input_types[i]}), &(Declaration){input_types[i]});
    return (Values){graph->inputs.items, count};
}

Graph *close_region(Builder *b, Values outputs) {
    Replacing *current = &b->replacer->current;
    Graph *graph = current->region->graph;
    EACH (each, outputs) {
        // Each output of a graph needs a node of its own there.
        bool has_own_node =
            *each && is_new_result(b->replacer, *each) && (*each)->graph == graph && !(*each)->declarations;
        Value *output = has_own_node ? *each : emit_copy(b, *each);
        if (!output)
            break;
        add_output(b->replacer->r, graph, output,
                   &(Declaration){type_without_shape(b->arena, value_fact(b, output)->type)});
    }
    current->region = current->region->outer;
    return graph;
}

void declare_output(Graph *region, size_t index, Type type) {
    region->declared_outputs.items[index]->type = type;
}

// An input becomes a copy of its argument. A node's output may not hide an outer name, as an input may.
static void pass_argument(Builder *b, Value *input, Value *argument) {
    Rewriter *r = b->replacer->r;
    Value *copy = emit_copy(b, argument);
    if (!copy)
        return;
    take_over(r, copy, input);
    drop_default(r, input);
    withdraw_declaration(r, input->declarations);
    if (input->shadows)
        rename_value(r, input, copy->name);
}

static Values move_region(Rewriter *r, const Graph *region, Position position) {
    EACH (initializer, region->initializers)
        if ((*initializer)->tensor && !(*initializer)->is_erased)
            add_initializer(r, position.graph, *initializer, (*initializer)->tensor);
    while (region->first)
        move_node(r, region->first, position);
    for (size_t i = region->declared_values.count; i-- > 0;)
        withdraw_declaration(r, region->declared_values.items[i]);
    for (size_t i = region->declared_outputs.count; i-- > 0;)
        withdraw_declaration(r, region->declared_outputs.items[i]);
    return (Values){region->outputs.items, region->outputs.count};
}

Values splice_region(Builder *b, const Graph *region, Values arguments) {
    for (size_t i = 0; i < arguments.count && i < region->inputs.count; i++)
        pass_argument(b, region->inputs.items[i], arguments.items[i]);
    return move_region(b->replacer->r, region, (Position){b->replacer->current.region->graph});
}

Values inline_region(Builder *b, const Graph *region) {
    Rewriter *r = b->replacer->r;
    EACH (initializer, region->initializers) {
        if ((*initializer)->is_sparse && region->function)
            refuse(b, "a function cannot hold its sparse initializer");
        give_sole_name(r, *initializer);
    }
    for (Node *node = region->first; node; node = node->next) {
        if (!node_has_sole_name(&r->names, node))
            rename_node(r, node, fresh_name(&r->names, node->name, ""));
        EACH (output, node->outputs)
            give_sole_name(r, *output);
    }
    return move_region(r, region, position_of(b->replacer->current.origin));
}
