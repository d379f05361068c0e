#include "onnx/annotate/module.h"

#include "onnx/annotate/identifiers.h"
#include "onnx/check/dead.h"
#include "onnx/proto/metadata.h"
#include "onnx/proto/tensors.h"

// Python's own limit is 20 nested loops.
enum { INDENT = 4, SHOWN_TYPE = 100 };

struct Module {
    Arena *arena;
    Analysis *analysis;
    Findings *findings;
    Identifiers identifiers;
    Call *calls;          // By node id.
    const char **names;   // By value id.
    bool *needed, *fixed; // By value id: whether something written reads it, and whether training must leave it alone.
    bool *visited;        // By function id.
    const char **methods; // By function id, once it is called.
    LIST(const Function *) called;
    Program program;
    Buffer body;
    int depth;
    bool block_is_empty, uses_torchvision;
};

void statement(Module *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = text_from_list(m->arena, format, arguments);
    va_end(arguments);
    append(&m->body, "%*s%s\n", *line ? INDENT * m->depth : 0, "", line);
    m->block_is_empty = ends_with(line, ":");
    m->depth += m->block_is_empty;
}

void end_block(Module *m) {
    if (m->block_is_empty)
        statement(m, "pass");
    m->depth--;
}

void cannot_write(Module *m, const Node *node, const char *why) {
    if (!findings_absorb(m->findings, RULE_PYTORCH_NO_CALL, false))
        findings_add(m->findings,
                     (Finding){.rule = RULE_PYTORCH_NO_CALL,
                               .message = text(m->arena, "%s has no PyTorch call. %s", node->op_type, why),
                               .help = "annotate without --python still names the calls of the other nodes",
                               .location = node_location(m->arena, node)});
}

const char *new_variable(Module *m, const char *stem) {
    return new_identifier(&m->identifiers, stem);
}

const char *target_name(Module *m, const Value *value) {
    if (value && !m->names[value->id])
        m->names[value->id] = new_variable(m, value->name);
    return value ? m->names[value->id] : "_";
}

static const Attribute *listed_constant(const Node *node) {
    const Attribute *list = node->attributes.count == 1 ? &node->attributes.items[0] : NULL;
    return list && node->op && has_trait(node->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && !node->op->from_user &&
                   (list->type == ATTRIBUTE_INTS || list->type == ATTRIBUTE_FLOATS)
               ? list
               : NULL;
}

static const Tensor *weight_tensor(const Module *m, const Value *value) {
    const Attribute *list = value->producer ? listed_constant(value->producer) : NULL;
    if (!list)
        return value->producer ? fact_of(m->analysis, value)->tensor : value->tensor;
    bool floats = list->type == ATTRIBUTE_FLOATS;
    int64_t count = (int64_t)(floats ? list->floats.count : list->ints.count);
    Bytes raw = floats ? (Bytes){list->floats.count * sizeof(float), (const char *)list->floats.items}
                       : (Bytes){list->ints.count * sizeof(int64_t), (const char *)list->ints.items};
    return new_tensor(m->analysis->model->document, floats ? ELEMENT_FLOAT : ELEMENT_INT64,
                      (Ints){COPY_ARRAY(m->arena, int64_t, &count, 1), 1}, raw);
}

// An initializer, or a constant node's value that no call spells out.
static bool is_weight(const Module *m, const Value *value) {
    const Node *node = value->producer;
    if (node)
        return !node->inputs.count && (fact_of(m->analysis, value)->tensor || listed_constant(node)) &&
               !m->calls[node->id].expression;
    // A subgraph's input keeps its initializer only if nothing is passed for it.
    return value->tensor && (value->origin == FROM_INITIALIZER || !value->graph->owner ||
                             fact_of(m->analysis, value)->tensor == value->tensor);
}

static void add_weight(Module *m, const Value *value) {
    const Type *type = &fact_of(m->analysis, value)->type;
    if (value->is_sparse || !safetensors_dtype(type->element))
        findings_add(m->findings,
                     (Finding){.rule = RULE_PYTORCH_NO_CALL,
                               .message = text(m->arena, "safetensors cannot store '%s', %s %s", value->name,
                                               value->is_sparse ? "a sparse" : "a", type_text(m->arena, type)),
                               .location = {graph_path(m->arena, value->graph), .value = value->name}});
    // A scalar is a constant of the formula, such as an epsilon.
    bool trains = element_is_float(type->element) && element_info(type->element)->bits > 8 && type->shape.rank &&
                  !m->fixed[value->id];
    PUSH(m->arena, m->program.weights, (Weight){target_name(m, value), weight_tensor(m, value), trains});
}

const char *read_name(Module *m, const Value *value) {
    if (!value || !is_weight(m, value))
        return value ? target_name(m, value) : "None";
    if (!m->names[value->id])
        add_weight(m, value);
    return text(m->arena, "self.%s", m->names[value->id]);
}

void assign(Module *m, Names targets, Names sources) {
    if (targets.count)
        statement(m, "%s = %s", joined(m->arena, targets, ", "), joined(m->arena, sources, ", "));
}

static Names names_of(Module *m, Values values, const char *(*name)(Module *, const Value *)) {
    Names names = {0};
    EACH (value, values)
        PUSH(m->arena, names, name(m, *value));
    return names;
}

static const char *with_names(Module *m, const Node *node, const char *call) {
    Buffer out = {.arena = m->arena};
    for (const char *at = call, *copied = call;; copied = at) {
        size_t length = next_name(&at), position = length ? input_position(at, length) : SIZE_MAX;
        append_bytes(&out, copied, (size_t)(at - copied));
        if (!length)
            return out.data;
        m->uses_torchvision |= starts_with(at, "torchvision.");
        // The dot stays, so that what follows is still seen as an attribute.
        length = starts_with(at, NN) ? strlen(NN) - 1 : length;
        if (position < node->inputs.count)
            append_string(&out, read_name(m, node->inputs.items[position]));
        else
            append_bytes(&out, starts_with(at, NN) ? "F" : at, starts_with(at, NN) ? 1 : length);
        at += length;
    }
}

static void write_function_call(Module *m, const Node *node) {
    const Function *function = node->callee;
    if (!m->methods[function->id]) {
        m->methods[function->id] = new_variable(m, function->name);
        PUSH(m->arena, m->called, function);
    }
    Names targets = {0};
    for (size_t i = 0; i < function->body->outputs.count; i++)
        PUSH(m->arena, targets, target_name(m, value_at(node->outputs, i)));
    Names arguments = names_of(m, (Values){node->inputs.items, given_count(node->inputs)}, read_name);
    statement(m, "%s = self.%s(%s)", joined(m->arena, targets, ", "), m->methods[function->id],
              joined(m->arena, arguments, ", "));
}

// A node that is there only for its effect is left out if it has no call.
static bool is_written(const Module *m, const Node *node) {
    const Value *first = value_at(node->outputs, 0);
    if (first && is_weight(m, first))
        return false;
    return m->calls[node->id].expression ? !is_dead(node, m->needed) : has_needed_result(node, m->needed);
}

static void write_node(Module *m, const Node *node) {
    const Call *call = &m->calls[node->id];
    Site site = site_of(m->analysis, node);
    if (node->callee)
        write_function_call(m, node);
    else if (node->op && node->op->row.write_block && m->depth > MAX_PYTHON_BLOCKS)
        cannot_write(m, node, "Python cannot nest blocks so deep.");
    else if (node->op && node->op->row.write_block && !site.has_open_attribute && !is_faulty(&site))
        node->op->row.write_block(m, &site);
    else if (!call->expression)
        cannot_write(m, node, call->note);
    else {
        Names targets = {0};
        const char *expression = with_names(m, node, call->expression);
        EACH (output, node->outputs)
            if (*output)
                PUSH(m->arena, targets, target_name(m, *output));
        statement(m, "%s = %s", joined(m->arena, targets, ", "), expression);
    }
}

void write_nodes(Module *m, const Graph *graph) {
    EACH (node, graph->nodes)
        if (is_written(m, *node))
            write_node(m, *node);
}

static void need(Module *m, const Value *value) {
    if (value)
        m->needed[value->id] = true;
}

static void fix(Module *m, const Value *value) {
    if (value)
        m->fixed[value->id] = true;
}

// A statistic may reach its node through a copy, a cast or a function's input.
static void find_fixed(Module *m, const Node *node) {
    const Value *result = value_at(node->outputs, 0);
    if (result && m->fixed[result->id] && node->outputs.count == 1 && !node->callee &&
        (node->inputs.count == 1 || has_trait(node->op, VIEW)))
        fix(m, value_at(node->inputs, 0));
    for (size_t i = 0; i < node->inputs.count; i++) {
        const Graph *body = node->callee ? node->callee->body : NULL;
        if (body ? i < body->inputs.count && body->inputs.items[i] && m->fixed[body->inputs.items[i]->id]
                 : node->op && i < 32 && (node->op->row.statistics >> i & 1))
            fix(m, node->inputs.items[i]);
    }
}

// Calls have their constants folded in, so many of a graph's values are not read at all.
static void find_needed(Module *m, const Graph *graph) {
    EACH (output, graph->outputs)
        need(m, *output);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        Site site = site_of(m->analysis, node);
        const char *at = (m->calls[node->id] = call_for(m->arena, &site)).expression;
        if (!is_written(m, node))
            continue;
        if (at)
            reserve_names_in(&m->identifiers, at);
        else
            EACH (input, node->inputs)
                need(m, *input);
        for (size_t length; at && (length = next_name(&at)); at += length)
            need(m, value_at(node->inputs, input_position(at, length)));
        if (node->callee && !m->visited[node->callee->id]) {
            m->visited[node->callee->id] = true;
            find_needed(m, node->callee->body);
        }
        find_fixed(m, node);
        if (node->regions)
            EACH (region, node->regions->graphs)
                find_needed(m, *region);
    }
}

// Comments hold only printable ASCII, so nothing can end one.
static const char *type_comment(Module *m, const Value *value) {
    char *comment = (char *)text(m->arena, "%.*s", SHOWN_TYPE, type_text(m->arena, &fact_of(m->analysis, value)->type));
    for (char *at = comment; *at; at++)
        if (*at < ' ' || *at > '~' || *at == ':')
            *at = ' ';
    return comment;
}

static void write_method(Module *m, const char *name, const Graph *graph) {
    Buffer parameters = {.arena = m->arena};
    EACH (input, graph->inputs)
        if (!is_weight(m, *input))
            append(&parameters, ", %s%s", target_name(m, *input), graph->function ? "=None" : "");
    statement(m, "%s", "");
    statement(m, "def %s(self%s):", name, buffer_text(&parameters));
    EACH (input, graph->inputs)
        if (!graph->function && !is_weight(m, *input))
            statement(m, "# %s is %s", target_name(m, *input), type_comment(m, *input));
    write_nodes(m, graph);
    statement(m, "return %s",
              joined(m->arena, names_of(m, (Values){graph->outputs.items, graph->outputs.count}, read_name), ", "));
    end_block(m);
}

static const char *whole_source(Module *m, const char *weights_file) {
    Buffer out = {.arena = m->arena};
    append(&out,
           "\"\"\"Written by onnxvet from an ONNX model. Save tuned weights under another name.\"\"\"\n\n"
           "from pathlib import Path\n\nimport torch\nimport torch.nn.functional as F\n%s"
           "from safetensors.torch import load_file\n\nWEIGHTS = Path(__file__).with_name(",
           m->uses_torchvision ? "import torchvision\n" : "");
    append_quoted(&out, bytes_of(weights_file));
    append_string(
        &out,
        ")\n\n\nclass Model(torch.nn.Module):\n    def __init__(self, weights=WEIGHTS):\n        super().__init__()\n"
        "        tensors = load_file(weights)\n");
    EACH (weight, m->program.weights)
        append(&out,
               weight->trains ? "        self.%s = torch.nn.Parameter(tensors[\"%s\"])\n"
                              : "        self.register_buffer(\"%s\", tensors[\"%s\"])\n",
               weight->name, weight->name);
    append_string(&out, buffer_text(&m->body));
    return out.data;
}

Program write_program(Analysis *analysis, const char *weights_file, Findings *findings) {
    const Model *model = analysis->model;
    Arena *arena = model->arena;
    Module module = {arena,
                     analysis,
                     findings,
                     new_identifiers(arena),
                     .calls = NEW_ARRAY(arena, Call, model->node_count),
                     .names = NEW_ARRAY(arena, const char *, model->value_count),
                     .needed = NEW_ARRAY(arena, bool, model->value_count),
                     .fixed = NEW_ARRAY(arena, bool, model->value_count),
                     .visited = NEW_ARRAY(arena, bool, model->functions.count),
                     .methods = NEW_ARRAY(arena, const char *, model->functions.count),
                     .program = {.analysis = analysis},
                     .body = {.arena = arena},
                     .depth = 1};
    Module *m = &module;
    find_needed(m, model->graph);
    write_method(m, "forward", model->graph);
    for (size_t i = 0; i < m->called.count; i++)
        write_method(m, m->methods[m->called.items[i]->id], m->called.items[i]->body);
    module.program.source = has_errors(findings) ? NULL : whole_source(m, weights_file);
    return module.program;
}
