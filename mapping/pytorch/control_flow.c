// Operators with subgraphs, as Python's own statements.
#include "onnx/module/block.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>

typedef const char *(*Namer)(Module *, const Value *);

static Names names_of(Module *m, Site *s, Value *const *values, size_t first, size_t end, Namer name) {
    Names names = {0};
    for (size_t i = first; i < end; i++)
        PUSH(s->arena, names, name(m, values[i]));
    return names;
}

// The node may leave out its last outputs.
static Names results_of(Module *m, Site *s, size_t count) {
    Names names = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(s->arena, names, target_name(m, value_at(s->node->outputs, i)));
    return names;
}

static void write_branch(Module *m, Site *s, const Graph *branch) {
    write_nodes(m, branch);
    assign(m, results_of(m, s, branch->outputs.count),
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
static const char *empty_stack(Module *m, Site *s, size_t index, int64_t axis) {
    Shape shape = output_shape(s, index);
    Buffer sizes = {.arena = s->arena};
    for (int i = 0; i < shape.rank; i++)
        append(&sizes, "%" PRId64 ", ",
               i != (axis < 0 ? axis + shape.rank : axis) && dim_is_constant(shape.dims[i]) ? shape.dims[i].value : 0);
    return text(s->arena, "torch.empty(%s%s)", shape.rank ? sizes.data : "0, ",
                tensor_options(m, output_element(s, index)));
}

static void stack_list(Module *m, Site *s, size_t index, const char *list, int64_t axis, bool reversed) {
    if (is_read(m, value_at(s->node->outputs, index)))
        define_result(m, s->node->outputs.items[index],
                      text(s->arena, "torch.stack(%s%s%s) if %s else %s", list, reversed ? "[::-1]" : "",
                           axis ? text(s->arena, ", dim=%" PRId64, axis) : "", list, empty_stack(m, s, index, axis)));
}

static void define_results(Module *m, Site *s, Names sources) {
    for (size_t i = 0; i < sources.count; i++)
        define_result(m, value_at(s->node->outputs, i), sources.items[i]);
}

static bool is_true(const Site *s, const Value *value) {
    const Contents *contents = fact_of(s->analysis, value)->contents;
    return contents && contents->dims && contents->count == 1 && dim_is(contents->dims[0], 1);
}

static const Value *before_copies(const Value *value) {
    while (is_made_by(value, "Identity"))
        value = value->producer->inputs.items[0];
    return value;
}

static bool starts_true(const Site *s) {
    return !has_input(s, 1) || is_true(s, s->node->inputs.items[1]);
}

// Whether the body gives back its input at `index` as it is.
static bool is_unchanged(const Site *s, const Graph *body, size_t index) {
    const Value *next = before_copies(body->outputs.items[index - 1]);
    return next == body->inputs.items[index] || (index == 1 && starts_true(s) && is_true(s, next));
}

// The node that does nothing but pass an unchanged input on, or NULL.
static const Node *idle_copy(const Site *s, const Graph *body, size_t index) {
    const Value *next = body->outputs.items[index - 1];
    bool is_idle = is_unchanged(s, body, index) && is_made_by(next, "Identity") && next->graph == body;
    return is_idle && next->uses == 1 ? next->producer : NULL;
}

static bool reads_condition(const Site *s, const Graph *body) {
    const Value *flag = body->inputs.items[1];
    const Node *copy = idle_copy(s, body, 1);
    return flag->uses > (body->outputs.items[0] == flag || (copy && copy->inputs.items[0] == flag));
}

// One round. It sets the body's inputs from `first` on for the next.
static void write_round(Module *m, Site *s, const Graph *body, size_t first, Names lists) {
    for (size_t i = 1; i <= body->outputs.count - lists.count; i++)
        if (idle_copy(s, body, i))
            leave_out(m, idle_copy(s, body, i));
    write_nodes(m, body);
    append_to_lists(m, body, lists);
    Names targets = {0}, sources = {0};
    for (size_t i = first; i <= body->outputs.count - lists.count; i++)
        if (!is_unchanged(s, body, i)) {
            PUSH(s->arena, targets, target_name(m, body->inputs.items[i]));
            PUSH(s->arena, sources, read_name(m, body->outputs.items[i - 1]));
        }
    assign(m, targets, sources);
}

// NULL if there is no limit, for which exporters give the largest integer.
static const char *trip_count(Module *m, Site *s) {
    if (!has_input(s, 0) || dim_is(input_dim(s, 0), INT64_MAX))
        return NULL;
    const char *integer = read_integer(m, s->node->inputs.items[0]);
    return integer ? integer : read_name(m, s->node->inputs.items[0]);
}

static void set_iteration(Module *m, Site *s, const Value *iteration, const char *number) {
    bool is_list = fact_of(s->analysis, iteration)->type.shape.rank;
    statement(m, is_list ? "%s = torch.tensor([%s], %s)" : "%s = torch.tensor(%s, %s)", target_name(m, iteration),
              number, tensor_options(m, ELEMENT_UNKNOWN));
}

// Then Python's integer serves as well as a tensor. A stored table may become an Embedding, which needs the tensor.
static bool is_only_subscript(const Site *s, const Value *iteration) {
    Shape shape = fact_of(s->analysis, iteration)->type.shape;
    size_t subscripts = 0;
    EACH (node, iteration->graph->nodes)
        subscripts += is_made_by(value_at((*node)->outputs, 0), "Gather") && !(*node)->op->has_users_call &&
                      value_at((*node)->inputs, 1) == iteration && !(*node)->inputs.items[0]->tensor;
    return shape.ranked && !shape.rank && subscripts == iteration->uses;
}

// `iteration` is NULL if the body does not read it, and `condition` if nothing ends the loop early.
static void begin_for(Module *m, Site *s, const char *trips, const Value *iteration, const char *condition) {
    bool is_integer = iteration && is_only_subscript(s, iteration);
    const char *step = is_integer ? target_name(m, iteration) : iteration ? new_variable(m, "step") : "_";
    statement(m, "for %s in range(%s):", step, trips);
    if (condition) {
        statement(m, "if not %s:", condition);
        statement(m, "break");
        end_block(m);
    }
    if (iteration && !is_integer)
        set_iteration(m, s, iteration, step);
}

static void begin_while(Module *m, Site *s, const Value *iteration, const char *condition) {
    if (iteration)
        set_iteration(m, s, iteration, "0");
    statement(m, "while %s:", condition ? condition : "True");
}

// The body takes the iteration, the condition and the state; it gives the condition, the state and what is stacked.
static void write_loop(Module *m, Site *s) {
    const Graph *body = attr_graph(s, "body");
    const Value *iteration = body->inputs.items[0]->uses ? body->inputs.items[0] : NULL, *flag = body->inputs.items[1];
    size_t taken = input_count(s) > 2 ? input_count(s) : 2;
    bool is_tested = !(starts_true(s) && is_unchanged(s, body, 1)) && (has_input(s, 1) || !has_input(s, 0));
    size_t first = is_tested || reads_condition(s, body) ? 1 : 2;
    Names initial = {0};
    for (size_t i = first; i < taken; i++)
        PUSH(s->arena, initial,
             i == 1 && !has_input(s, 1) ? text(s->arena, "torch.tensor(True, %s)", tensor_options(m, ELEMENT_UNKNOWN))
                                        : read_name(m, value_at(s->node->inputs, i)));
    assign(m, names_of(m, s, body->inputs.items, first, taken, target_name), initial);
    Names lists = start_lists(m, s, body, taken - 1);
    const char *trips = trip_count(m, s), *condition = is_tested ? target_name(m, flag) : NULL;
    if (trips)
        begin_for(m, s, trips, iteration, condition);
    else
        begin_while(m, s, iteration, condition);
    write_round(m, s, body, first, lists);
    if (!trips && iteration)
        statement(m, "%s = %s + 1", target_name(m, iteration), target_name(m, iteration));
    end_block(m);
    define_results(m, s, names_of(m, s, body->inputs.items, 2, taken, target_name));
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
    define_results(m, s, state);
    for (size_t i = 0; i < lists.count; i++)
        stack_list(m, s, states + i, lists.items[i], listed(s, "scan_output_axes", i),
                   listed(s, "scan_output_directions", i));
}

static void write_sequence_map(Module *m, Site *s) {
    const Graph *body = attr_graph(s, "body");
    Names items = {0}, sequences = {0};
    if (body->outputs.count == 1 && before_copies(body->outputs.items[0]) == body->inputs.items[0]) {
        define_result(m, s->node->outputs.items[0], read_name(m, s->node->inputs.items[0]));
        return;
    }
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
    define_results(m, s, lists);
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
