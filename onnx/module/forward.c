// A method for each call of a module, and the lines that call it.
#include "onnx/module/block.h"
#include "onnx/module/method.h"

#include <stdlib.h>

// The tensors that a run takes from before it, and those that it gives to what follows.
typedef struct {
    ValueList inputs, outputs;
} Ports;

typedef struct {
    Value *value;
    size_t output_number, order;
} Result;

// What the next module takes comes first, and then the model's own outputs, such as caches, in their order.
static int by_output_number(const void *a, const void *b) {
    const Result *one = a, *other = b;
    return one->output_number != other->output_number ? (one->output_number > other->output_number ? 1 : -1)
                                                      : (one->order > other->order) - (one->order < other->order);
}

static Ports ports_of(const Plan *plan, const Run *run) {
    Ports ports = {0};
    LIST(Result) found = {0};
    Table seen = {0};
    EACH (step, run->steps) {
        EACH (value, (*step)->reads) {
            const Step *source = plan_of(plan, *value)->step;
            if (!is_stored(plan, *value) && (!source || source->position < run->start) &&
                table_mark(plan->arena, &seen, (const void *)value, sizeof(void *)))
                PUSH(plan->arena, ports.inputs, *value);
        }
        EACH (result, (*step)->results) {
            if (*result && plan_of(plan, *result)->last_read >= run->end)
                PUSH(plan->arena, found, (Result){*result, plan_of(plan, *result)->output_number, found.count});
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof(Result), by_output_number);
    EACH (output, found)
        PUSH(plan->arena, ports.outputs, output->value);
    return ports;
}

static void write_parts(Module *m, const Run *run);

static void write_return(Module *m, ValueList results) {
    Names names = {0};
    EACH (result, results)
        PUSH(m->arena, names, read_name(m, *result));
    if (names.count)
        statement(m, "return %s", joined(m->arena, names, ", "));
    m->method->results = results;
    m->method->returns = result_annotation(m, (Values){results.items, results.count});
    close_method(m->method);
}

// A module that does the same at each call has one method.
static void give_name(Module *m, Method *method) {
    Scope *scope = method->scope;
    const char **name = (const char **)table_slot(m->arena, &scope->method_names, method->signature);
    if (!*name) {
        PUSH(m->arena, scope->methods, method);
        *name = scope->methods.count == 1 ? "forward" : text(m->arena, "forward_%zu", scope->methods.count);
    }
    method->name = *name;
}

static const Method *method_for(Module *m, Run *run) {
    if (run->method)
        return run->method;
    Method *caller = m->method;
    m->method = run->method = COPY_ARRAY(m->arena, Method, (&(Method){m->arena, run->scope}), 1);
    Ports ports = ports_of(&m->plan, run);
    EACH (input, ports.inputs)
        take_value(m, *input, plan_of(&m->plan, *input)->hint);
    write_parts(m, run);
    write_return(m, ports.outputs);
    give_name(m, run->method);
    m->method = caller;
    return run->method;
}

static const char *argument_for(Module *m, const Parameter *parameter) {
    return parameter->kind == OF_VALUE   ? read_name(m, parameter->value)
           : parameter->kind == OF_SIZE  ? size_expression(m->method, parameter->size)
           : parameter->kind == OF_DTYPE ? dtype_expression(m)
                                         : device_expression(m);
}

static Names arguments_from(Module *m, const Method *callee, size_t first) {
    Names arguments = {0};
    for (size_t i = first; i < callee->parameters.count; i++)
        PUSH(m->arena, arguments, argument_for(m, &callee->parameters.items[i]));
    return arguments;
}

// A call that takes one tensor first and gives one.
typedef struct {
    const Value *input, *output;
    const Method *method; // If it takes more.
} Link;

static Link chain_of(Module *m, Run *run);

static Link link_of(Module *m, Run *run) {
    if (run->scope->layer) {
        const Step *step = run->steps.items[0];
        bool is_plain = strlen(step->layer->operand) == strlen("x0") && step->reads.count &&
                        !is_stored(&m->plan, step->reads.items[0]);
        return is_plain ? (Link){step->reads.items[0], step->results.items[0]} : (Link){0};
    }
    if (run->scope->kind != SCOPE_CLASS) {
        Link chain = chain_of(m, run);
        return chain.method ? (Link){0} : chain;
    }
    const Method *method = method_for(m, run);
    const Value *first = method->parameters.count ? method->parameters.items[0].value : NULL;
    if (method->results.count != 1 || !first || !same_text(method->name, "forward"))
        return (Link){0};
    return (Link){first, method->results.items[0], method->parameters.count > 1 ? method : NULL};
}

static bool take_the_same_rest(const Method *a, const Method *b) {
    if (!a || !b)
        return a == b;
    bool same = a->parameters.count == b->parameters.count;
    for (size_t i = 1; same && i < a->parameters.count; i++) {
        const Parameter *one = &a->parameters.items[i], *other = &b->parameters.items[i];
        same = one->kind == other->kind && one->value == other->value && dim_same(one->size, other->size);
    }
    return same;
}

// The run of a list as one call, if it passes a value through all its items in their order; else zeroed.
static Link chain_of(Module *m, Run *run) {
    Link chain = {0};
    int64_t index = -1;
    if (run->parts.count != run->scope->used_children)
        return (Link){0};
    EACH (part, run->parts) {
        Link link = part->run ? link_of(m, part->run) : (Link){0};
        if (!link.input || list_index(part->run->scope->name) <= index)
            return (Link){0};
        if (chain.output && (link.input != chain.output || plan_of(&m->plan, link.input)->last_read >= part->run->end ||
                             !take_the_same_rest(chain.method, link.method)))
            return (Link){0};
        index = list_index(part->run->scope->name);
        chain = (Link){chain.input ? chain.input : link.input, link.output, link.method};
    }
    // What stands for a missing item takes one value only.
    if (chain.method && (run->parts.count < 2 || run->parts.count != item_count(run->scope)))
        return (Link){0};
    if (!chain.method && run->scope->parent)
        run->scope->kind = SCOPE_SEQUENTIAL;
    return chain;
}

static void write_loop(Module *m, const Run *run, Link chain) {
    const char *input = read_name(m, chain.input), *layer = new_variable(m, "layer");
    Names arguments = {0}, rest = arguments_from(m, chain.method, 1);
    Variables passed = {0};
    PUSH(m->arena, passed, add_variable(m->method, NULL, NULL));
    passed.items[0]->is_reassigned = true;
    add_line(m->method, passed, input);
    PUSH(m->arena, arguments, reference_to(m->method, passed.items[0]));
    EACH (argument, rest)
        PUSH(m->arena, arguments, *argument);
    statement(m, "for %s in %s:", layer, scope_expression(m->arena, m->method->scope, run->scope));
    statement(m, "%s = %s(%s)", arguments.items[0], layer, joined(m->arena, arguments, ", "));
    end_block(m);
    assign_results(m, (Values){(Value *const *)&chain.output, 1}, arguments.items[0]);
}

static void write_call(Module *m, Run *run) {
    const char *callee = scope_expression(m->arena, m->method->scope, run->scope);
    if (run->scope->kind == SCOPE_CLASS) {
        const Method *method = method_for(m, run);
        bool is_forward = same_text(method->name, "forward");
        assign_results(m, (Values){method->results.items, method->results.count},
                       text(m->arena, "%s%s%s(%s)", callee, is_forward ? "" : ".", is_forward ? "" : method->name,
                            joined(m->arena, arguments_from(m, method, 0), ", ")));
    } else
        write_parts(m, run);
}

static void write_parts(Module *m, const Run *run) {
    bool is_list = run->scope->kind == SCOPE_LIST || run->scope->kind == SCOPE_SEQUENTIAL;
    Link chain = is_list ? chain_of(m, (Run *)run) : (Link){0};
    if (chain.input && run->scope->kind == SCOPE_SEQUENTIAL)
        assign_results(m, (Values){(Value *const *)&chain.output, 1},
                       text(m->arena, "%s(%s)", scope_expression(m->arena, m->method->scope, run->scope),
                            read_name(m, chain.input)));
    else if (chain.input && !chain.method)
        assign_results(m, (Values){(Value *const *)&chain.output, 1},
                       text(m->arena, "super().forward(%s)", read_name(m, chain.input)));
    else if (chain.input)
        write_loop(m, run, chain);
    else
        EACH (part, run->parts)
            if (part->step)
                write_step(m, part->step);
            else
                write_call(m, part->run);
}

static void find_lists(Scope *scope) {
    EACH (slot, scope->used)
        if (slot->child) {
            scope->used_children++;
            find_lists(slot->child);
        }
    if (scope->kind == SCOPE_CLASS && item_count(scope) && (!scope->parent || !scope->last_step))
        scope->kind = SCOPE_LIST;
}

void write_methods(Module *m, Run *run) {
    const Graph *main = m->plan.analysis->model->graph;
    EACH (step, m->plan.all)
        (*step)->scope->last_step = (*step)->node;
    find_lists(run->scope);
    m->method = COPY_ARRAY(m->arena, Method, (&(Method){m->arena, run->scope}), 1);
    EACH (input, main->inputs) {
        const char *name = new_identifier(&m->globals, (*input)->name);
        table_mark(m->arena, &m->input_names, name, strlen(name));
        take_value(m, *input, name)->is_public = true;
    }
    write_parts(m, run);
    write_return(m, main->outputs);
    give_name(m, m->method);
}
