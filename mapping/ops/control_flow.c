// Operators that run subgraphs: what they pass in, and what comes of the results.
#include "mapping/ops/sequence.h"

// Inputs past those that are passed must have initializers.
static bool takes_inputs(const Graph *region, size_t count) {
    for (size_t i = count; i < region->inputs.count; i++)
        if (!region->inputs.items[i]->tensor)
            return false;
    return region->inputs.count >= count;
}

// The subgraph in that role, or NULL once the node has failed.
static const Graph *region_of(Site *s, const char *role, size_t inputs, size_t outputs, const char *help) {
    const Graph *region = attr_graph(s, role);
    if (region && !takes_inputs(region, inputs))
        fail(s, RULE_OPERATOR_REGION, help, "%s passes %s to its %s, which takes %zu", s->node->op_type,
             counted(s->arena, inputs, "input"), role, region->inputs.count);
    if (region && region->outputs.count != outputs)
        fail(s, RULE_OPERATOR_REGION, help, "%s needs %s from its %s, which gives %zu", s->node->op_type,
             counted(s->arena, outputs, "output"), role, region->outputs.count);
    return s->failed ? NULL : region;
}

static Fact *new_arguments(Site *s, const Graph *region) {
    Fact *arguments = NEW_ARRAY(s->arena, Fact, region->inputs.count);
    for (size_t i = 0; i < region->inputs.count; i++)
        if (region->inputs.items[i]->tensor)
            arguments[i] = stored_fact(s->arena, region->inputs.items[i]);
    return arguments;
}

static void expect_all_given(Site *s, size_t first) {
    for (size_t i = first; i < input_count(s); i++)
        if (!has_input(s, i))
            fail(s, RULE_OPERATOR_INPUTS, "give it a value, or remove it here and from the body",
                 "%s needs its input %zu, but it is left out", s->node->op_type, i);
}

static void expect_states(Site *s, size_t states) {
    if (output_count(s) < states)
        fail(s, RULE_OPERATOR_OUTPUTS, "give it an output for each carried value, before those that it gathers",
             "%s carries %s, but has %s", s->node->op_type, counted(s->arena, states, "value"),
             counted(s->arena, output_count(s), "output"));
}

static void expect_one_element(Site *s, size_t index) {
    if (!demand(s, shape_elements(input_shape(s, index)), EQUAL, dim_of(1)))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "reduce it to one element, as with ReduceMax or ReduceMin",
                   "%s needs a single element, but has %s", s->node->op_type, input_label(s, index));
}

static bool shapes_differ(Shape a, Shape b) {
    if (!a.ranked || !b.ranked)
        return false;
    for (int axis = 0; axis < a.rank && axis < b.rank; axis++)
        if (dim_proves(a.dims[axis], NOT_EQUAL, b.dims[axis]))
            return true;
    return a.rank != b.rank;
}

// For an input of a body whose shape is the same at every iteration. Declared symbols are loose, and prove nothing.
static void expect_declared(Site *s, size_t index, const Value *input, Shape passed) {
    if (!input->declarations || input_fact(s, index)->disputed)
        return;
    Shape declared = input->declarations->type.shape;
    bool differs = declared.ranked && passed.ranked && declared.rank != passed.rank;
    for (int axis = 0; axis < declared.rank && axis < passed.rank; axis++)
        differs |=
            dim_is_constant(declared.dims[axis]) && dim_proves(declared.dims[axis], NOT_EQUAL, passed.dims[axis]);
    if (differs)
        fail_input(s, index, RULE_SHAPE_MISMATCH, "declare the body's input with the shape that it gets, or with none",
                   "%s passes the shape %s from %s to its body, which declares '%s' as %s", s->node->op_type,
                   shape_text(s->arena, passed), input_label(s, index), input->name,
                   type_text(s->arena, &input->declarations->type));
}

static Truth truth_of(Dim value) {
    return dim_compare(value, NOT_EQUAL, dim_of(0));
}

static Reach reach_if(Truth truth) {
    return truth == YES ? RUNS : truth == NO ? NEVER_RUNS : MAY_RUN;
}

// The tensor that a body gives as an output.
static Type tensor_result(Site *s, const Graph *body, const Fact *results, size_t index) {
    const Type *type = &results[index].type;
    if (type->kind && type->kind != TYPE_TENSOR)
        fail(s, RULE_TYPE_NOT_ALLOWED, "make the body give a tensor there", "%s gathers only tensors, but '%s' is %s",
             s->node->op_type, body->outputs.items[index]->name, type_text(s->arena, type));
    return tensor_type(type->element, type->shape);
}

static Shape with_axis(Site *s, Shape shape, int axis, Dim size) {
    if (!shape.ranked)
        return shape;
    Shape head = shape_concat(s->arena, shape_slice(shape, 0, axis), SHAPE(s->arena, size));
    return shape_concat(s->arena, head, shape_slice(shape, axis, shape.rank));
}

static Shape without_axis(Site *s, Shape shape, int axis) {
    if (!shape.ranked)
        return shape;
    return shape_concat(s->arena, shape_slice(shape, 0, axis), shape_slice(shape, axis + 1, shape.rank));
}

static void infer_if(Site *s) {
    const char *help = "give each branch one output for each of the node's";
    const Graph *yes = region_of(s, "then_branch", 0, output_count(s), help);
    const Graph *no = region_of(s, "else_branch", 0, output_count(s), help);
    expect_one_element(s, 0);
    if (!yes || !no)
        return;
    Dim condition = input_dim(s, 0);
    Truth taken = truth_of(condition);
    const Fact *a = infer_region(s, yes, NULL, reach_if(taken));
    const Fact *b = infer_region(s, no, NULL, reach_if(dim_compare(condition, EQUAL, dim_of(0))));
    for (size_t i = 0; i < output_count(s); i++)
        if (types_clash(&a[i].type, &b[i].type))
            fail(s, RULE_TYPE_MISMATCH, "Cast one of them, inside its branch",
                 "If needs one type for output %zu, but then_branch gives %s and else_branch gives %s", i,
                 type_text(s->arena, &a[i].type), type_text(s->arena, &b[i].type));
        else
            set_output_fact(s, i, taken == YES ? a[i] : taken == NO ? b[i] : fact_either(s->arena, a[i], b[i]));
}

// Loop's inputs and its body's start with the count and the condition; the body's outputs, with the condition.
enum { FIRST_CARRIED = 2 };

// The count and the condition come as scalars, or as lists of one to a body that declares them so or is given one.
static Fact control_argument(Site *s, const Value *input, Element element, Shape given) {
    bool is_list = given.rank > 0 || (input->declarations && input->declarations->type.shape.rank > 0);
    return (Fact){tensor_type(element, is_list ? SHAPE(s->arena, dim_of(1)) : SCALAR_SHAPE)};
}

// A body may give back a plain value for an optional one.
static Fact as_carried(Site *s, Fact result, const Fact *argument) {
    if (argument->type.kind == TYPE_OPTIONAL && result.type.kind && result.type.kind != TYPE_OPTIONAL)
        return (Fact){container_type(s->arena, TYPE_OPTIONAL, result.type), .disputed = result.disputed};
    return result;
}

// Generalizes the arguments so that they also describe the next iteration. False if they did already.
static bool widen(Site *s, Fact *arguments, const Fact *results) {
    bool changed = false;
    for (size_t i = FIRST_CARRIED; i < input_count(s); i++) {
        Fact *old = &arguments[i], next = as_carried(s, results[i - 1], old);
        if (types_clash(&old->type, &next.type))
            continue;
        // A fault in the body must stay in sight for the pass that reports it.
        if (next.disputed && !next.type.kind)
            continue;
        Fact both = fact_either(s->arena, *old, next);
        both.disputed = old->disputed;
        changed |= !type_same(&both.type, &old->type) || both.contents != old->contents || both.tensor != old->tensor;
        *old = both;
    }
    return changed;
}

static int loop_depth(const Graph *graph) {
    int depth = 0;
    for (; graph->owner; graph = graph->owner->graph)
        depth += graph->inputs.count > 0;
    return depth;
}

// Leaves in the arguments what holds at every iteration.
static void settle_carried(Site *s, const Graph *body, Fact *arguments) {
    if (input_count(s) <= FIRST_CARRIED)
        return;
    for (int round = 0; round < MAX_REHEARSALS && loop_depth(body) <= MAX_REHEARSED_DEPTH; round++) {
        const Fact *results = rehearse_region(s, body, arguments);
        if (!results)
            break;
        if (!widen(s, arguments, results))
            return;
    }
    for (size_t i = FIRST_CARRIED; i < input_count(s); i++)
        arguments[i] = (Fact){type_without_shape(s->arena, arguments[i].type), .disputed = arguments[i].disputed};
}

static void expect_carried_type(Site *s, size_t index, const Type *result) {
    if (types_clash(&input_fact(s, index)->type, result))
        fail_input(s, index, RULE_TYPE_MISMATCH, "a carried value keeps its type; Cast it back at the end of the body",
                   "%s carries %s, but its body gives back %s", s->node->op_type, input_label(s, index),
                   type_text(s->arena, result));
}

static void expect_condition(Site *s, const Graph *body, const Type *type) {
    Type wanted = tensor_type(ELEMENT_BOOL, UNKNOWN_SHAPE);
    if (types_clash(type, &wanted))
        fail(s, RULE_TYPE_MISMATCH, "make the body's first output the condition to go on",
             "Loop needs a bool from its body first, but '%s' is %s", body->outputs.items[0]->name,
             type_text(s->arena, type));
}

static void expect_single_condition(Site *s, const Graph *body, const Type *type) {
    Dim count = shape_elements(type->shape);
    const char *help = "reduce it to one element, as with ReduceMax or ReduceMin", *name = body->outputs.items[0]->name;
    if (dim_is(count, 0))
        fail(s, RULE_SHAPE_MISMATCH, help, "Loop needs a condition from its body, but '%s' is the empty %s", name,
             type_text(s->arena, type));
    else if (dim_proves(count, GREATER, dim_of(1)))
        suspect(
            s, RULE_SHAPE_MISMATCH, help,
            text(s->arena,
                 "Loop takes one condition from its body, but '%s' is %s; ONNX Runtime reads only the first element",
                 name, type_text(s->arena, type)));
}

// Whether a body's condition lets the loop go on.
static Truth goes_on(Site *s, const Fact *condition) {
    const Contents *contents = condition->contents;
    Ints ints;
    if (contents && contents->count == 1 && contents->dims)
        return truth_of(contents->dims[0]);
    bool stored = condition->tensor && tensor_ints(s->arena, s->analysis->model->document, condition->tensor, 1, &ints);
    return stored && ints.count ? truth_of(dim_of(ints.items[0])) : MAYBE;
}

static const Contents *single_number(Site *s, int64_t value) {
    return COPY_ARRAY(s->arena, Contents, (&(Contents){1, SHAPE(s->arena, dim_of(value)).dims}), 1);
}

// The body's results at one iteration, given those of the one before, if there is one.
static const Fact *rehearse_iteration(Site *s, const Graph *body, const Fact *initial, const Fact *before) {
    Fact *arguments = COPY_ARRAY(s->arena, Fact, initial, body->inputs.count);
    arguments[0].contents = single_number(s, before != NULL);
    for (size_t i = FIRST_CARRIED; before && i < input_count(s); i++)
        arguments[i] = as_carried(s, before[i - 1], &initial[i]);
    return rehearse_region(s, body, arguments);
}

static Shape unless_empty(Site *s, Shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        shape = shape_with(s->arena, shape, axis, dim_unless_empty(shape.dims[axis]));
    return shape;
}

// What is gathered must keep its shape, so a loop in which it changes can run only once.
static void expect_steady_outputs(Site *s, const Graph *body, const Fact *initial, Truth starts) {
    size_t first_gathered = input_count(s) > FIRST_CARRIED ? input_count(s) - 1 : 1;
    Dim limit = input_dim(s, 0);
    if (first_gathered >= body->outputs.count || dim_proves(limit, AT_MOST, dim_of(1)) ||
        loop_depth(body) > MAX_REHEARSED_DEPTH)
        return;
    const Fact *first = rehearse_iteration(s, body, initial, NULL);
    Truth again = first ? goes_on(s, &first[0]) : NO;
    const Fact *second = again == NO ? NULL : rehearse_iteration(s, body, initial, first);
    for (size_t i = first_gathered; second && i < body->outputs.count; i++) {
        Shape before = first[i].type.shape, after = second[i].type.shape;
        if (!shapes_differ(unless_empty(s, before), unless_empty(s, after)))
            continue;
        const char *help = "pad it to one shape, or carry a sequence and insert it there";
        const char *fault =
            text(s->arena, "Loop stacks '%s', whose shape changes from %s to %s in the second iteration",
                 body->outputs.items[i]->name, shape_text(s->arena, before), shape_text(s->arena, after));
        if (starts == YES && again == YES && (!has_input(s, 0) || !demand(s, limit, AT_MOST, dim_of(1))))
            fail(s, RULE_SHAPE_MISMATCH, help, "%s", fault);
        else
            suspect(s, RULE_SHAPE_MISMATCH, help, text(s->arena, "%s; the model fails if there is one", fault));
    }
}

static void count_items(Site *s, size_t index, Dim length) {
    const Type *type = &output_fact(s, index)->type;
    if (type->kind == TYPE_SEQUENCE && dim_is_known(length))
        set_output_sequence(s, index, *type->inner, length);
}

static void set_loop_outputs(Site *s, const Graph *body, const Fact *results, Reach reach, Dim trips) {
    size_t i = 0;
    for (; i + FIRST_CARRIED < input_count(s); i++) {
        const Fact *first = input_fact(s, i + FIRST_CARRIED);
        Fact last = results[i + 1], carried = as_carried(s, last, first);
        expect_carried_type(s, i + FIRST_CARRIED, &carried.type);
        if (carried.type.kind != last.type.kind)
            set_output_type(s, i, type_without_shape(s->arena, last.type));
        else if (!s->failed)
            set_output_fact(s, i,
                            reach == RUNS      ? last
                            : reach == MAY_RUN ? fact_either(s->arena, *first, last)
                                               : *first);
        if (!s->failed && reach != NEVER_RUNS &&
            has_one_more_item(body->outputs.items[i + 1], body->inputs.items[i + FIRST_CARRIED]))
            count_items(s, i, dim_add(sequence_length(s, i + FIRST_CARRIED), trips));
    }
    for (; i < output_count(s); i++) {
        Type step = tensor_result(s, body, results, i + 1);
        set_output_fact(
            s, i,
            (Fact){tensor_type(step.element, with_axis(s, step.shape, 0, trips)), .disputed = results[i + 1].disputed});
    }
}

static void infer_loop(Site *s) {
    size_t inputs = input_count(s) > FIRST_CARRIED ? input_count(s) : FIRST_CARRIED;
    const Graph *body = region_of(s, "body", inputs, 1 + output_count(s),
                                  "the body takes the iteration, the condition and the carried values, and gives the "
                                  "condition and one value for each of the node's outputs");
    expect_all_given(s, FIRST_CARRIED);
    expect_states(s, inputs - FIRST_CARRIED);
    expect_one_element(s, 0);
    expect_one_element(s, 1);
    if (body)
        expect_declared(s, 1, body->inputs.items[1], input_shape(s, 1));
    if (!body || s->failed)
        return;
    Dim limit = input_dim(s, 0);
    Truth allowed = has_input(s, 0) ? dim_compare(limit, GREATER, dim_of(0)) : YES;
    Truth starts = has_input(s, 1) ? truth_of(input_dim(s, 1)) : YES;
    Reach reach = allowed == NO || starts == NO ? NEVER_RUNS : allowed == YES ? reach_if(starts) : MAY_RUN;

    Fact *arguments = new_arguments(s, body);
    arguments[0] = control_argument(s, body->inputs.items[0], ELEMENT_INT64, SCALAR_SHAPE);
    arguments[1] = control_argument(s, body->inputs.items[1], ELEMENT_BOOL, input_shape(s, 1));
    arguments[1].contents = single_number(s, 1);
    for (size_t i = FIRST_CARRIED; i < inputs; i++)
        arguments[i] = *input_fact(s, i);
    if (reach != NEVER_RUNS && !dim_is(limit, 1)) {
        expect_steady_outputs(s, body, arguments, starts);
        settle_carried(s, body, arguments);
    }
    const Fact *results = infer_region(s, body, arguments, reach);
    expect_condition(s, body, &results[0].type);
    if (reach != NEVER_RUNS)
        expect_single_condition(s, body, &results[0].type);
    bool runs_out = starts == YES && (dim_is(limit, 1) || goes_on(s, &results[0]) == YES);
    set_loop_outputs(s, body, results, reach,
                     reach == NEVER_RUNS ? dim_of(0)
                     : runs_out          ? dim_max(limit, dim_of(0))
                                         : UNKNOWN_DIM);
}

// Scan's operands: the states, then what is scanned or gathered.
typedef struct {
    bool batched; // At opset 8, the lengths come first, and every operand has the batch as its first axis.
    size_t states, scanned, gathered;
    Dim batch, length;
} Scan;

static Ints list_for_each(Site *s, const char *name, size_t count, const char *noun) {
    Ints list = attr_ints(s, name);
    if (has_attr(s, name) && list.count != count)
        fail(s, RULE_ATTRIBUTE_VALUE, text(s->arena, "give it one entry for each %s", noun), "Scan has %s=%s for %s",
             name, ints_text(s->arena, list), counted(s->arena, count, noun));
    return list;
}

static void expect_directions(Site *s, const char *name, size_t count, const char *noun) {
    Ints directions = list_for_each(s, name, count, noun);
    EACH (direction, directions)
        if (*direction != 0 && *direction != 1)
            fail(s, RULE_ATTRIBUTE_VALUE, "use 0 for forward and 1 for backward", "Scan cannot have %s=%s", name,
                 ints_text(s->arena, directions));
}

// What the body gets of the operand at `position`, not counting the lengths.
static Fact scan_argument(Site *s, Scan *scan, size_t position, Ints axes) {
    size_t index = position + scan->batched;
    bool is_scanned = position >= scan->states;
    Shape shape = input_of_ranks(s, index, scan->batched + is_scanned, MAX_RANK);
    if (is_scanned && shape.ranked) {
        int axis = checked_axis(s, axes.count ? axes.items[position - scan->states] : scan->batched, shape.rank);
        scan->length = expect_dim(s, index, axis, scan->length, "the length of the other scan inputs");
        shape = without_axis(s, shape, axis);
    }
    if (scan->batched) {
        scan->batch = expect_dim(s, index, 0, scan->batch, "the batch of the other inputs");
        shape = without_axis(s, shape, 0);
    }
    return (Fact){tensor_type(input_element(s, index), shape), .disputed = input_fact(s, index)->disputed};
}

static Shape kept_shape(Site *s, size_t index, Shape before, Shape after) {
    if (shapes_differ(before, after))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "a state keeps its shape; use Loop for one that changes",
                   "Scan passes a state of the shape %s, but its body gives back %s", shape_text(s->arena, before),
                   shape_text(s->arena, after));
    return before.ranked ? before : after;
}

static void infer_scan(Site *s) {
    Scan scan = {s->version < 9, .scanned = (size_t)positive_attr(s, "num_scan_inputs"), .batch = UNKNOWN_DIM,
                 .length = UNKNOWN_DIM};
    size_t inputs = input_count(s) - scan.batched;
    if (scan.scanned > inputs)
        fail(s, RULE_OPERATOR_SEGMENTS, "do not count sequence_lens", "Scan has num_scan_inputs=%zu, but only %s",
             scan.scanned, counted(s->arena, inputs, "input"));
    scan.states = inputs - scan.scanned;
    const Graph *body = region_of(s, "body", inputs, output_count(s),
                                  "the body takes the states and a slice of each scan input, and gives one value for "
                                  "each of the node's outputs");
    expect_all_given(s, scan.batched);
    expect_states(s, scan.states);
    scan.gathered = output_count(s) - scan.states;
    expect_directions(s, scan.batched ? "directions" : "scan_input_directions", scan.scanned, "scan input");
    expect_directions(s, "scan_output_directions", scan.gathered, "scan output");
    Ints input_axes = list_for_each(s, "scan_input_axes", scan.scanned, "scan input");
    Ints output_axes = list_for_each(s, "scan_output_axes", scan.gathered, "scan output");
    if (!body || s->failed)
        return;
    Fact *arguments = new_arguments(s, body);
    for (size_t i = 0; i < inputs; i++) {
        arguments[i] = scan_argument(s, &scan, i, input_axes);
        expect_declared(s, i + scan.batched, body->inputs.items[i], arguments[i].type.shape);
    }
    if (scan.batched)
        expect_shape(s, 0, SHAPE(s->arena, scan.batch), "the batch of the other inputs");
    if (s->failed)
        return;
    const Fact *results = infer_region(s, body, arguments, dim_is(scan.length, 0) ? NEVER_RUNS : RUNS);
    for (size_t i = 0; i < output_count(s); i++) {
        Type type = tensor_result(s, body, results, i);
        if (i < scan.states) {
            expect_carried_type(s, i + scan.batched, &type);
            type.shape = kept_shape(s, i + scan.batched, arguments[i].type.shape, type.shape);
        } else if (type.shape.ranked) {
            int axis = checked_axis(s, output_axes.count ? output_axes.items[i - scan.states] : 0, type.shape.rank + 1);
            type.shape = with_axis(s, type.shape, axis, scan.length);
        }
        type.shape = scan.batched ? with_axis(s, type.shape, 0, scan.batch) : type.shape;
        set_output_fact(s, i, (Fact){type, .disputed = results[i].disputed});
    }
}

static void infer_sequence_map(Site *s) {
    const Graph *body = region_of(s, "body", input_count(s), output_count(s),
                                  "give the body one input and one output for each of the node's");
    if (!body)
        return;
    Fact *arguments = new_arguments(s, body);
    Dim length = UNKNOWN_DIM;
    for (size_t i = 0; i < input_count(s); i++) {
        const Fact *fact = input_fact(s, i);
        Dim own = sequence_length(s, i);
        arguments[i] = fact->type.kind == TYPE_SEQUENCE ? (Fact){item_type(s, i), .disputed = fact->disputed} : *fact;
        expect_declared(s, i, body->inputs.items[i], arguments[i].type.shape);
        if (!demand(s, length, EQUAL, own))
            fail_input(s, i, RULE_SHAPE_MISMATCH, "give all its sequences one length",
                       "SequenceMap needs %s items in %s, which has %s", dim_text(s->arena, length), input_label(s, i),
                       dim_text(s->arena, own));
        length = better_dim(length, own);
    }
    const Fact *results = infer_region(s, body, arguments, reach_if(truth_of(length)));
    for (size_t i = 0; i < output_count(s); i++)
        set_output_sequence(s, i, tensor_result(s, body, results, i), length);
}

static const OpDef rows[] = {
    {"If", NO_REGION_ARGUMENTS, .infer = infer_if, .torch = "torch.cond"},
    {"Loop", .infer = infer_loop, .torch = "torch.while_loop"},
    {"Scan", .input_segments = "num_scan_inputs *", .infer = infer_scan, .torch = "torch.while_loop"},
    {"SequenceMap", .infer = infer_sequence_map, .note = "PyTorch code writes a list comprehension."},
};

const Family control_flow_ops = FAMILY(ONNX_DOMAIN, rows);
