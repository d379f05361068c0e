// The values of --dim, --shape and --opset.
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

// `word` has no spaces around it.
static StatedSize read_size(const char *argument, const char *word) {
    StatedSize size = {SIZE_NUMBER};
    if (parse_count(word, &size.number))
        return size;
    if (means_any_size(word))
        return (StatedSize){SIZE_UNSTATED};
    // Other tools write 1x3x224x224, which must not pass for a name.
    bool is_numeric = strchr(DIGITS, *word) && !word[strspn(word, DIGITS "xX.")];
    if (is_numeric || strchr("+-", *word))
        usage_error("--shape %s: '%s' is no size; write numbers, names or ?, with commas between", argument, word);
    return (StatedSize){SIZE_NAME, .name = word};
}

static char *without_margins(char *word, const char *margins) {
    word += strspn(word, margins);
    for (size_t length = strlen(word); length && strchr(margins, word[length - 1]);)
        word[--length] = 0;
    return word;
}

// Brackets may stand around the sizes, as in the shapes that onnxvet prints.
static StatedShape read_sizes(Arena *arena, const char *argument, const char *list) {
    LIST(StatedSize) sizes = {0};
    char *rest = without_margins((char *)text(arena, "%s", list), " []");
    for (rest = *rest ? rest : NULL; rest;)
        PUSH(arena, sizes, read_size(argument, without_margins(strsep(&rest, ","), " ")));
    if (sizes.count > MAX_RANK)
        usage_error("--shape gives %zu sizes; the limit is %d", sizes.count, MAX_RANK);
    return (StatedShape){sizes.items, sizes.count, true};
}

InputShapes read_input_shapes(Run *run) {
    InputShapes shapes = {0};
    EACH (argument, run->options.input_shapes) {
        const char *sign = strrchr(*argument, '=');
        if (!sign || sign == *argument)
            usage_error("--shape %s: write INPUT=SIZES, such as image=batch,3,224,224", *argument);
        const char *input = text_copy(&run->arena, *argument, (size_t)(sign - *argument));
        EACH (earlier, shapes)
            if (same_text(earlier->input, input))
                usage_error("--shape names '%s' twice", input);
        PUSH(&run->arena, shapes, (InputShape){input, read_sizes(&run->arena, *argument, sign + 1)});
    }
    return shapes;
}

Opset read_opset(Arena *arena, const char *argument, const char *default_domain) {
    const char *sign = strrchr(argument, '=');
    Opset opset = {sign && sign > argument ? text_copy(arena, argument, (size_t)(sign - argument)) : default_domain};
    if (!parse_count(sign ? sign + 1 : argument, &opset.version) || !opset.version)
        usage_error("--opset %s: write N or DOMAIN=N, such as 17 or ai.onnx.ml=3", argument);
    return opset;
}
