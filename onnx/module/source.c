// The Python file: imports, helpers, classes, and what loads the weights.
#include "onnx/module/method.h"

#include "onnx/python/wrap.h"

enum { INDENT = 4, SHOWN_TYPE = 72 };
// Above this, filling the layers with random numbers before the weights replace them would take noticeable time.
#define LARGE_BYTES (INT64_C(1) << 28)

static void append_lines(Buffer *out, int indent, Names lines, size_t first) {
    for (size_t i = first; i < lines.count; i++)
        append_wrapped(out, indent, lines.items[i]);
}

// Nothing but printable ASCII comes through, and nothing that could end or escape the string.
static const char *described(Module *m, const char *name, const Value *value) {
    Type shown = fact_of(m->plan.analysis, value)->type;
    shown = shown.kind == TYPE_TENSOR ? shown : type_without_shape(m->arena, shown);
    for (int axis = 0; axis < shown.shape.rank; axis++)
        if (!is_computable_size(&m->plan.context, shown.shape.dims[axis], NULL))
            shown.shape = shape_with(m->arena, shown.shape, axis, UNKNOWN_DIM);
    const char *type = text(m->arena, "%.*s", SHOWN_TYPE, type_text(m->arena, &shown));
    Buffer out = {.arena = m->arena};
    for (const char *at = type; *at; at++)
        if (*at != '"' && *at != '\\')
            append(&out, *at == ',' ? "%c " : "%c", *at >= ' ' && *at <= '~' ? *at : '?');
    return text(m->arena, "%s: %s", name, buffer_text(&out));
}

// Several to a line.
static void append_ports(Buffer *out, const char *verb, Names ports) {
    size_t column = 2 * INDENT + strlen("\"\"\"") + strlen(verb);
    append_string(out, verb);
    for (size_t i = 0; i < ports.count; i++) {
        bool fits = !i || column + strlen(ports.items[i]) + strlen(" ,\"\"\"") <= COLUMNS;
        append(out, "%s%*s%s%c", fits ? "" : "\n", fits ? 1 : 2 * INDENT, "", ports.items[i],
               i + 1 < ports.count ? ',' : '.');
        column = (fits ? column + 1 : 2 * INDENT) + strlen(ports.items[i]) + 1;
    }
}

static void append_docstring(Module *m, Buffer *out, const Method *forward) {
    Names inputs = {0}, outputs = {0};
    EACH (parameter, forward->parameters)
        PUSH(m->arena, inputs, described(m, parameter->variable->hint, parameter->value));
    EACH (result, forward->results)
        PUSH(m->arena, outputs, described(m, plain_name(m->arena, (*result)->name), *result));
    Buffer takes = {.arena = m->arena}, gives = {.arena = m->arena};
    append_ports(&takes, inputs.count ? "Takes" : "Takes nothing.", inputs);
    append_ports(&gives, outputs.count ? "Gives" : "Gives nothing.", outputs);
    bool fits = 2 * INDENT + takes.length + gives.length + strlen("\"\"\" \"\"\"") <= COLUMNS;
    append(out, fits ? "        \"\"\"%s %s\"\"\"\n" : "        \"\"\"%s\n\n        %s\n        \"\"\"\n", takes.data,
           gives.data);
}

static void append_method(Module *m, Buffer *out, Method *method) {
    Names lines = method_lines(m, method);
    append_string(out, "\n");
    append_wrapped(out, INDENT, lines.items[0]);
    if (!method->scope->parent)
        append_docstring(m, out, method);
    append_lines(out, INDENT, lines, 1);
}

static void list_layers(Module *m, const Scope *scope, Mode mode, Names *found) {
    if (scope->layer && scope->layer->mode == mode)
        PUSH(m->arena, *found, scope_expression(m->arena, m->plan.root, scope));
    EACH (slot, scope->used)
        if (slot->child)
            list_layers(m, slot->child, mode, found);
}

// The module starts in the mode that the graph computes.
static void append_modes(Module *m, Buffer *out) {
    Names training = {0}, evaluating = {0};
    list_layers(m, m->plan.root, TRAINS, &training);
    list_layers(m, m->plan.root, EVALUATES, &evaluating);
    if (training.count && !evaluating.count)
        return;
    append_wrapped(out, 2 * INDENT, "self.eval()");
    EACH (layer, training)
        append_wrapped(out, 2 * INDENT, text(m->arena, "%s.train()", *layer));
}

static bool is_large(Module *m) {
    int64_t bytes = 0;
    WeightList weights = all_weights(m->arena, m->plan.root);
    EACH (weight, weights)
        bytes += (*weight)->trains ? tensor_bytes((*weight)->tensor) : 0;
    return bytes > LARGE_BYTES;
}

static void append_model_constructor(Module *m, Buffer *out, const Class *model, bool adapts) {
    bool skips_filling = is_large(m);
    append_wrapped(out, INDENT, "def __init__(self, weights: str | Path = WEIGHTS) -> None:");
    if (skips_filling)
        append_wrapped(out, 2 * INDENT, "with torch.device(\"meta\"):  # The weights come from the file.");
    append_lines(out, (2 + skips_filling) * INDENT, model->lines, 0);
    if (adapts)
        append_wrapped(out, 2 * INDENT, "self.register_load_state_dict_pre_hook(" ADAPTER ")");
    append_wrapped(out, 2 * INDENT, "self.load_state_dict(load_file(weights), assign=True)");
    append_modes(m, out);
}

static void append_class(Module *m, Buffer *out, const Class *class_of, bool adapts) {
    const Scope *scope = class_of->instances.items[0];
    append(out, "\n\nclass %s(nn.%s):", class_of->name, scope->kind == SCOPE_CLASS ? "Module" : "Sequential");
    append_string(out, !scope->parent || class_of->lines.count > 1 ? "\n" : "");
    if (!scope->parent)
        append_model_constructor(m, out, class_of, adapts);
    else if (class_of->lines.count > 1) {
        append_wrapped(out, INDENT,
                       text(m->arena, "def __init__(self%s%s) -> None:", class_of->parameters.count ? ", " : "",
                            joined(m->arena, class_of->parameters, ", ")));
        append_lines(out, 2 * INDENT, class_of->lines, 0);
    }
    EACH (method, scope->methods)
        append_method(m, out, *method);
}

const char *module_source(Module *m, const char *weights_file) {
    Buffer body = {.arena = m->arena}, out = {.arena = m->arena};
    const char *adapter = checkpoint_adapter(m);
    for (size_t i = 0; i < m->helpers.count; i++) {
        append_string(&body, "\n\n");
        append_lines(&body, 0, ((const Helper *)m->helpers.entries[i].value)->lines, 0);
    }
    EACH (class_of, m->classes)
        append_class(m, &body, *class_of, *adapter);
    append_string(&body, adapter);
    append(&out,
           "\"\"\"Written by onnxvet from an ONNX model. Save tuned weights under another name.\"\"\"\n\n"
           "from pathlib import Path\n\n%s%s%s%sfrom safetensors.torch import load_file\nfrom torch import %snn\n\n",
           mentions_name(body.data, "torch") ? "import torch\n" : "",
           mentions_name(body.data, "F") ? "import torch.nn.functional as F\n" : "",
           mentions_name(body.data, "torchvision") ? "import torchvision\n" : "",
           mentions_name(body.data, "safe_open") ? "from safetensors import safe_open\n" : "",
           mentions_name(body.data, "Tensor") ? "Tensor, " : "");
    Buffer file = {.arena = m->arena};
    append_quoted(&file, bytes_of(weights_file));
    append_wrapped(&out, 0, text(m->arena, "WEIGHTS = Path(__file__).with_name(%s)", file.data));
    append_string(&out, body.data);
    return out.data;
}
