// The values of --dim and --opset.
#include "cli/run.h"

enum { LISTED_SYMBOLS = 30 };

static const char *symbols_phrase(Run *run) {
    Names names = {0};
    for (size_t i = 0; i < run->symbol_names.count && i < LISTED_SYMBOLS; i++)
        PUSH(&run->arena, names, text(&run->arena, "'%.200s'", run->symbol_names.items[i]));
    if (run->symbol_names.count > LISTED_SYMBOLS)
        PUSH(&run->arena, names, text(&run->arena, "%zu more", run->symbol_names.count - LISTED_SYMBOLS));
    return names.count ? text(&run->arena, "the symbolic dimensions are %s", joined(&run->arena, names, " and "))
                       : "there are no symbolic dimensions";
}

static void note_symbols(Run *run, const Model *model) {
    EACH (symbol, model->dims->symbols)
        if (table_mark(&run->arena, &run->symbols, *symbol, strlen(*symbol)))
            PUSH(&run->arena, run->symbol_names, text(&run->arena, "%s", *symbol));
}

Bindings read_bindings(Run *run, const Model *model, bool complete) {
    Arena *arena = model ? model->arena : &run->arena;
    Bindings bindings = {0};
    if (model && run->options.dims.count)
        note_symbols(run, model);
    EACH (argument, run->options.dims) {
        const char *sign = strrchr(*argument, '=');
        Binding binding = {text_copy(arena, *argument, sign ? (size_t)(sign - *argument) : 0)};
        if (!sign || !parse_count(sign + 1, &binding.size))
            usage_error("--dim %s: write NAME=N, with a whole number of 0 or more; %s", *argument, symbols_phrase(run));
        if (complete && !table_get(&run->symbols, binding.symbol))
            usage_error("--dim %s: no dimension is named '%s'; %s", *argument, binding.symbol, symbols_phrase(run));
        EACH (earlier, bindings)
            if (same_text(earlier->symbol, binding.symbol) && earlier->size != binding.size)
                usage_error("--dim gives '%s' two sizes; %s", binding.symbol, symbols_phrase(run));
        PUSH(arena, bindings, binding);
    }
    return bindings;
}

Opset read_opset(Arena *arena, const char *argument, const char *default_domain) {
    const char *sign = strrchr(argument, '=');
    Opset opset = {sign && sign > argument ? text_copy(arena, argument, (size_t)(sign - argument)) : default_domain};
    if (!parse_count(sign ? sign + 1 : argument, &opset.version) || !opset.version)
        usage_error("--opset %s: write N or DOMAIN=N, such as 17 or ai.onnx.ml=3", argument);
    return opset;
}
