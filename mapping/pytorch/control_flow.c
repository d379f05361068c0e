// Operators with subgraphs, as Python's own statements.
#include "onnx/module/block.h"

#include <inttypes.h>

typedef const char *(*Namer)(Module *, const Value *);

static Names names_of(Module *m, Site *s, Value *const *values, size_t first, size_t end, Namer name) {
    Names names = {0};
    for (size_t i = first; i < end; i++)
        PUSH(s->arena, names, name(m, values[i]));
    return names;
}

// The node may leave out its last outputs.
static Names results_of(Module *m, Site *s, size_t first, size_t end) {
    Names names = {0};
    for (size_t i = first; i < end; i++)
        PUSH(s->arena, names, target_name(m, value_at(s->node->outputs, i)));
    return names;
}

static void write_branch(Module *m, Site *s, const Graph *branch) {
    write_nodes(m, branch);
    assign(m, results_of(m, s, 0, branch->outputs.count),
           names_of(m, s, branch->outputs.items, 0, branch->outputs.count, read_name));
    end_block(m);
}

static void write_if(Module *m, Site *s) {
    statement(m, "if %s:", read_name(m, s->node->inputs.items[0]));
    write_branch(m, s, attr_graph(s, "then_branch"));
    statement(m, "else:");
    write_branch(m, s, attr_graph(s, "else_branch"));
}

// A list for each of the body's outputs from `first` on.
static Names start_lists(Module *m, Site *s, const Graph *body, size_t first) {
    Names lists = {0};
    for (size_t i = first; i < body->outputs.count; i++) {
        PUSH(s->arena, lists, new_variable(m, text(s->arena, "%s_items", body->outputs.items[i]->name)));
        statement(m, "%s = []", lists.items[lists.count - 1]);
    }
    return lists;
}

static void append_to_lists(Module *m, const Graph *body, Names lists) {
    for (size_t i = 0; i < lists.count; i++)
        statement(m, "%s.append(%s)", lists.items[i],
                  read_name(m, body->outputs.items[body->outputs.count - lists.count + i]));
}

// What a loop that never ran gives for an output: no items, of the shape that they would have.
static const char *empty_stack(Site *s, size_t index, int64_t axis) {
    Shape shape = output_shape(s, index);
    const char *dtype = torch_dtype(output_element(s, index));
    Buffer sizes = {.arena = s->arena};
    for (int i = 0; i < shape.rank; i++)
        append(&sizes, "%" PRId64 ", ",
               i != (axis < 0 ? axis + shape.rank : axis) && dim_is_constant(shape.dims[i]) ? shape.dims[i].value : 0);
    return text(s->arena, "torch.empty(%sdtype=torch.%s)", shape.rank ? sizes.data : "0, ", dtype ? dtype : "float32");
}

static void stack_list(Module *m, Site *s, size_t index, const char *list, int64_t axis, bool reversed) {
    if (has_output(s, index))
        statement(m, "%s = torch.stack(%s%s%s) if %s else %s", target_name(m, s->node->outputs.items[index]), list,
                  reversed ? "[::-1]" : "", axis ? text(s->arena, ", dim=%" PRId64, axis) : "", list,
                  empty_stack(s, index, axis));
}

// The body takes the iteration, the condition and the state; it gives the condition, the state and what is stacked.
static void write_loop(Module *m, Site *s) {
    const Graph *body = attr_graph(s, "body");
    size_t taken = input_count(s) > 2 ? input_count(s) : 2;
    Names carried = names_of(m, s, body->inputs.items, 1, taken, target_name), initial = {0};
    PUSH(s->arena, initial, has_input(s, 1) ? read_name(m, s->node->inputs.items[1]) : "torch.tensor(True)");
    for (size_t i = 2; i < taken; i++)
        PUSH(s->arena, initial, read_name(m, value_at(s->node->inputs, i)));
    assign(m, carried, initial);
    Names lists = start_lists(m, s, body, taken - 1), tests = {0};
    const char *iteration = target_name(m, body->inputs.items[0]), *condition = target_name(m, body->inputs.items[1]);
    if (has_input(s, 0))
        PUSH(s->arena, tests, text(s->arena, "%s < %s", iteration, read_name(m, s->node->inputs.items[0])));
    if (has_input(s, 1))
        PUSH(s->arena, tests, condition);
    statement(m, "%s = torch.tensor(%s)", iteration,
              fact_of(s->analysis, body->inputs.items[0])->type.shape.rank ? "[0]" : "0");
    statement(m, "while %s:", tests.count ? joined(s->arena, tests, " and ") : condition);
    write_nodes(m, body);
    append_to_lists(m, body, lists);
    assign(m, carried, names_of(m, s, body->outputs.items, 0, taken - 1, read_name));
    statement(m, "%s = %s + 1", iteration, iteration);
    end_block(m);
    assign(m, results_of(m, s, 0, taken - 2), (Names){carried.items + 1, taken - 2});
    for (size_t i = 0; i < lists.count; i++)
        stack_list(m, s, taken - 2 + i, lists.items[i], 0, false);
}

static int64_t listed(const Site *s, const char *name, size_t index) {
    Ints list = attr_ints(s, name);
    return index < list.count ? list.items[index] : 0;
}

static void begin_zip(Module *m, Site *s, Names items, Names sources) {
    statement(m, sources.count > 1 ? "for %s in zip(%s):" : "for %s in %s:", joined(s->arena, items, ", "),
              joined(s->arena, sources, ", "));
}

static void write_scan(Module *m, Site *s) {
    const Graph *body = attr_graph(s, "body");
    size_t states = input_count(s) - (size_t)attr_int(s, "num_scan_inputs");
    Names state = names_of(m, s, body->inputs.items, 0, states, target_name), slices = {0};
    assign(m, state, names_of(m, s, s->node->inputs.items, 0, states, read_name));
    for (size_t i = states; i < input_count(s); i++)
        PUSH(s->arena, slices,
             text(s->arena, "%s.unbind(%" PRId64 ")%s", read_name(m, s->node->inputs.items[i]),
                  listed(s, "scan_input_axes", i - states),
                  listed(s, "scan_input_directions", i - states) ? "[::-1]" : ""));
    Names lists = start_lists(m, s, body, states);
    begin_zip(m, s, names_of(m, s, body->inputs.items, states, input_count(s), target_name), slices);
    write_nodes(m, body);
    append_to_lists(m, body, lists);
    assign(m, state, names_of(m, s, body->outputs.items, 0, states, read_name));
    end_block(m);
    assign(m, results_of(m, s, 0, states), state);
    for (size_t i = 0; i < lists.count; i++)
        stack_list(m, s, states + i, lists.items[i], listed(s, "scan_output_axes", i),
                   listed(s, "scan_output_directions", i));
}

static void write_sequence_map(Module *m, Site *s) {
    const Graph *body = attr_graph(s, "body");
    Names items = {0}, sequences = {0};
    for (size_t i = 0; i < input_count(s); i++) {
        const char *item = target_name(m, body->inputs.items[i]), *source = read_name(m, s->node->inputs.items[i]);
        if (i && !input_fact(s, i)->type.kind)
            cannot_write(m, s->node, "It is not known which of its inputs are sequences.");
        if (i && input_fact(s, i)->type.kind != TYPE_SEQUENCE) {
            statement(m, "%s = %s", item, source);
            continue;
        }
        PUSH(s->arena, items, item);
        PUSH(s->arena, sequences, source);
    }
    Names lists = start_lists(m, s, body, 0);
    begin_zip(m, s, items, sequences);
    write_nodes(m, body);
    append_to_lists(m, body, lists);
    end_block(m);
    assign(m, results_of(m, s, 0, lists.count), lists);
}

static const OpDef rows[] = {
    {"If", .write_block = write_if,
     .note = "Its branches are subgraphs, whose own nodes are annotated; in Python it is an if statement."},
    {"Loop", .write_block = write_loop,
     .note = "Its body is a subgraph, whose own nodes are annotated; in Python it is a while loop."},
    {"Scan", .note = "Before opset 9 it also runs over a batch; convert the model to opset 9 or later."},
    {"Scan", .since = 9, .write_block = write_scan,
     .note = "Its body is a subgraph, whose own nodes are annotated; in Python it is a for loop."},
    {"SequenceMap", .write_block = write_sequence_map},
};

const Family control_flow_calls = FAMILY(ONNX_DOMAIN, rows);
