// The lines for one step.
#include "onnx/module/block.h"
#include "onnx/module/method.h"
#include "onnx/proto/metadata.h"

void statement(Module *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = text_from_list(m->arena, format, arguments);
    va_end(arguments);
    add_line(m->method, (Variables){0}, line);
    m->method->depth += ends_with(line, ":");
}

void end_block(Module *m) {
    if (m->method->lines.items[m->method->lines.count - 1].depth < m->method->depth)
        statement(m, "pass");
    m->method->depth--;
}

// The user knows the node as the file has it.
static const Node *original_node(Module *m, const Node *node) {
    if (!m->originals.count)
        EACH (graph, m->original->model->graphs)
            EACH (each, (*graph)->nodes)
                *table_slot_at(m->arena, &m->originals, (*each)->message) = *each;
    const Node *found = table_get_at(&m->originals, node->message);
    return found ? found : node;
}

void cannot_write(Module *m, const Node *node, const char *why) {
    if (!findings_absorb(m->findings, RULE_PYTORCH_NO_CALL, false))
        findings_add(m->findings,
                     (Finding){.rule = RULE_PYTORCH_NO_CALL,
                               .message = text(m->arena, "%s has no PyTorch call. %s", node->op_type, why),
                               .help = "annotate without --python still names the calls of the other nodes",
                               .location = node_location(m->arena, original_node(m, node))});
}

const char *new_variable(Module *m, const char *hint) {
    Variable *variable = add_variable(m->method, plain_name(m->arena, hint), NULL);
    variable->is_reassigned = true;
    return reference_to(m->method, variable);
}

bool is_read(const Module *m, const Value *result) {
    return result && plan_of(&m->plan, result)->is_needed;
}

static Variable *variable_if_needed(Module *m, const Value *value) {
    return value && (!value->producer || is_read(m, value)) ? variable_for(m, value) : NULL;
}

const char *target_name(Module *m, const Value *value) {
    Variable *variable = variable_if_needed(m, value);
    if (variable)
        variable->is_reassigned = true;
    return reference_to(m->method, variable);
}

void assign(Module *m, Names targets, Names sources) {
    Names kept_targets = {0}, kept_sources = {0};
    for (size_t i = 0; i < targets.count; i++)
        if (!same_text(targets.items[i], "_") && !same_text(targets.items[i], sources.items[i])) {
            PUSH(m->arena, kept_targets, targets.items[i]);
            PUSH(m->arena, kept_sources, sources.items[i]);
        }
    if (kept_targets.count)
        statement(m, "%s = %s", joined(m->arena, kept_targets, ", "), joined(m->arena, kept_sources, ", "));
}

void assign_results(Module *m, Values results, const char *expression) {
    Variables targets = {0};
    bool has_target = false;
    EACH (result, results) {
        if (!*result)
            continue;
        Variable *variable = variable_if_needed(m, *result);
        const Type *type = &fact_of(m->plan.analysis, *result)->type;
        if (variable && type->kind == TYPE_TENSOR)
            offer_sizes(m->method, variable, type->shape);
        PUSH(m->arena, targets, variable);
        has_target |= variable != NULL;
    }
    add_line(m->method, has_target ? targets : (Variables){0}, expression);
}

void define_result(Module *m, const Value *result, const char *expression) {
    if (variable_if_needed(m, result))
        assign_results(m, (Values){(Value *const *)&result, 1}, expression);
}

// The member as its layer would hold it.
static const char *member_expression(Module *m, const Member *member) {
    const char *value = read_name(m, member->value);
    if (!member->is_transposed)
        return value;
    return ends_with(value, ".T") ? text_copy(m->arena, value, strlen(value) - strlen(".T"))
                                  : text(m->arena, "%s.T", value);
}

static const char *layer_call(Module *m, const Step *step) {
    Names operands = {0};
    PUSH(m->arena, operands, bound_call(m, &step->call, step->layer->operand));
    if (!step->is_loose)
        return text(m->arena, "%s(%s)", scope_expression(m->arena, m->method->scope, step->scope), operands.items[0]);
    EACH (member, step->layer->members)
        PUSH(m->arena, operands, member_expression(m, member));
    return text(m->arena, "%s(%s)", step->layer->function, joined(m->arena, operands, ", "));
}

void write_step(Module *m, const Step *step) {
    const Node *node = step->node;
    Site *s = step->call.site;
    if (step->layer)
        assign_results(m, step->results, layer_call(m, step));
    else if (step->call.expression && same_text(step->call.expression, "x0") && node->graph->owner &&
             share_variable(m, first_result(node), node->inputs.items[0]))
        return;
    else if (step->call.expression)
        assign_results(m, step->results, bound_call(m, &step->call, call_or_helper(m, step)));
    else if (!node->op || !node->op->row.write_block || is_faulty(s))
        cannot_write(m, node, step->call.note);
    else if (m->method->depth + 1 >= MAX_PYTHON_BLOCKS)
        cannot_write(m, node, "Python cannot nest blocks so deep.");
    else {
        node->op->row.write_block(m, s);
        // The line says nothing and is left out, but the sizes are read after it.
        EACH (result, step->results)
            if (!m->method->depth && is_read(m, *result) && variable_for(m, *result)->is_reassigned)
                define_result(m, *result, read_name(m, *result));
    }
}

void leave_out(Module *m, const Node *node) {
    m->plan.step_of[node->id] = NULL;
}

void write_nodes(Module *m, const Graph *graph) {
    EACH (node, graph->nodes)
        if (m->plan.step_of[(*node)->id])
            write_step(m, m->plan.step_of[(*node)->id]);
}
