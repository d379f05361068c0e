// Writing a value that is read once in the place where it is read, as long as the line stays readable.
#include "onnx/module/method.h"

#include "onnx/python/scan.h"

// Of an expression: its length with each variable as a short name, its brackets within brackets, and its operations.
enum { LONGEST = 88, SHORT = 24, DEEPEST = 3, MOST_CALLS = 4, NAME_LENGTH = 3 };

typedef enum {
    CONDITIONAL,
    OR,
    AND,
    NOT,
    COMPARISON,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    UNARY,
    POWER,
    PRIMARY
} Precedence;

// Calls put a space on each side of a binary operator.
static const struct {
    const char *text;
    Precedence precedence;
} operators[] = {
    {" if ", CONDITIONAL}, {" else ", CONDITIONAL}, {" or ", OR},         {" and ", AND},       {"not ", NOT},
    {" < ", COMPARISON},   {" <= ", COMPARISON},    {" > ", COMPARISON},  {" >= ", COMPARISON}, {" == ", COMPARISON},
    {" != ", COMPARISON},  {" in ", COMPARISON},    {" is ", COMPARISON}, {" | ", BIT_OR},      {" ^ ", BIT_XOR},
    {" & ", BIT_AND},      {" << ", SHIFT},         {" >> ", SHIFT},      {" + ", SUM},         {" - ", SUM},
    {" * ", PRODUCT},      {" / ", PRODUCT},        {" // ", PRODUCT},    {" % ", PRODUCT},     {" @ ", PRODUCT},
    {" ** ", POWER},       {"**", POWER},
};

// That of the loosest operator outside brackets. A user's call may be spaced in any way.
static Precedence precedence_of(const char *expression) {
    const char *end = expression + strlen(expression);
    Precedence loosest = PRIMARY;
    for (const char *at = expression; at < end;) {
        size_t i = strchr(" n*", *at) ? 0 : COUNT(operators);
        while (i < COUNT(operators) && !starts_with(at, operators[i].text))
            i++;
        bool is_prefix = strchr("-~", *at) && (at == expression || at[-1] == ' ');
        bool is_operand = is_word_character(*at) || is_opening(*at) || strchr(".;\"'", *at) || *at == VARIABLE_MARK ||
                          (at > expression + 1 && at[-1] == 'e' && strchr(DIGITS, at[-2]) && strchr(DIGITS, at[1]) &&
                           at[-3 * (at > expression + 2)] != '_');
        Precedence own = i < COUNT(operators) ? operators[i].precedence
                         : is_prefix          ? UNARY
                         : is_operand         ? PRIMARY
                                              : CONDITIONAL;
        loosest = own < loosest ? own : loosest;
        at = i < COUNT(operators) ? at + strlen(operators[i].text) : after_piece(at, end);
    }
    return loosest;
}

static bool bytes_end_with(Bytes bytes, const char *suffix) {
    return bytes.length >= strlen(suffix) && memcmp(end_of(bytes) - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static Precedence demand_before(Bytes before) {
    static const char *const openings[] = {"(", "[", "{", ", ", " = ", ":", "return ", "if ", "while "};
    for (size_t i = 0; i < COUNT(operators); i++)
        if (bytes_end_with(before, operators[i].text))
            return operators[i].precedence == POWER ? UNARY : operators[i].precedence + 1;
    for (size_t i = 0; i < COUNT(openings); i++)
        if (bytes_end_with(before, openings[i]))
            return CONDITIONAL;
    bool is_keyword = before.length > 1 && end_of(before)[-1] == '=' && is_word_character(end_of(before)[-2]);
    return !before.length || is_keyword ? CONDITIONAL : PRIMARY;
}

static Precedence demand_after(const char *after) {
    for (size_t i = 0; i < COUNT(operators); i++)
        if (starts_with(after, operators[i].text)) {
            Precedence own = operators[i].precedence;
            return own == POWER || own == COMPARISON || own == CONDITIONAL ? own + 1 : own;
        }
    return strchr(")]},:", *after) ? CONDITIONAL : PRIMARY;
}

const char *fitted(Arena *arena, Bytes before, const char *inner, const char *after) {
    Precedence own = precedence_of(inner);
    return own < PRIMARY && (own < demand_before(before) || own < demand_after(after)) ? text(arena, "(%s)", inner)
                                                                                       : inner;
}

typedef struct {
    size_t reads;
    size_t stretch; // The run of plain lines, within one block, that it is set in.
    Line *line;
} Usage;

typedef struct {
    size_t length, calls;
    int depth;
} Extent;

static Extent measure(const Method *method, const char *expression) {
    Extent size = {0};
    int depth = 0;
    for (const char *at = expression, *end; *at; at++) {
        if (*at == VARIABLE_MARK) {
            const char *hint = next_reference(method, &at, &end)->hint;
            size.length += hint ? strlen(hint) : NAME_LENGTH;
            at = end - 1;
            continue;
        }
        depth += (*at == '(') - (*at == ')');
        size.depth = depth > size.depth ? depth : size.depth;
        size.calls += *at == '(' && at > expression && is_word_character(at[-1]);
        size.length++;
    }
    return size;
}

static bool is_readable(const Method *method, const char *expression) {
    Extent size = measure(method, expression);
    return size.length <= LONGEST && size.depth <= DEEPEST && size.calls <= MOST_CALLS;
}

// With those of its operands written in that are read only here, and no longer than `longest`.
static const char *expanded(Method *method, const Usage *usages, size_t stretch, const char *expression, size_t longest,
                            bool commits) {
    Buffer out = {.arena = method->arena};
    const char *at = expression, *copied = at, *end;
    for (const Variable *variable; (variable = next_reference(method, &at, &end)); at = end) {
        const Usage *usage = &usages[variable->id];
        // What the module's own tensors are on stays the same throughout.
        bool is_near = usage->stretch == stretch || variable == method->device || variable == method->dtype;
        if (!usage->line || !usage->line->text || usage->reads != 1 || !is_near ||
            measure(method, usage->line->text).length > longest)
            continue;
        append_bytes(&out, copied, (size_t)(at - copied));
        append_string(&out, fitted(method->arena, (Bytes){out.length, out.data}, usage->line->text, end));
        copied = end;
        usage->line->text = commits ? NULL : usage->line->text;
    }
    append_string(&out, copied);
    return out.data;
}

static bool is_one_reference(const char *expression) {
    const char *start = starts_with(expression, "return ") ? expression + strlen("return ") : expression;
    return *start == VARIABLE_MARK && !strchr(start, ';')[1];
}

// `a, b = f(x)` and `return a, b` are one line.
static void return_directly(Method *method) {
    Line *last = method->lines.count > 1 ? &method->lines.items[method->lines.count - 1] : NULL;
    Names targets = {0};
    if (!last || last[-1].depth || !last[-1].text || last[-1].targets.count < 2)
        return;
    EACH (target, last[-1].targets)
        PUSH(method->arena, targets, reference_to(method, *target));
    // A module gives a tuple, where some of PyTorch's functions give another sequence.
    if (!starts_with(last[-1].text, "self.") ||
        !same_text(last->text, text(method->arena, "return %s", joined(method->arena, targets, ", "))))
        return;
    last->text = text(method->arena, "return %s", last[-1].text);
    last[-1].text = NULL;
}

void inline_values(Method *method) {
    Usage *usages = NEW_ARRAY(method->arena, Usage, method->variables.count);
    EACH (line, method->lines) {
        const char *at = line->text, *end;
        for (const Variable *variable; (variable = next_reference(method, &at, &end)); at = end)
            usages[variable->id].reads++;
    }
    size_t stretch = 0;
    int depth = 0;
    EACH (line, method->lines) {
        stretch += line->depth != depth;
        depth = line->depth;
        // The test of a loop is evaluated again and again.
        static const size_t limits[] = {SIZE_MAX, 2 * SHORT, SHORT};
        for (size_t i = 0; i < COUNT(limits) && !starts_with(line->text, "while "); i++)
            if (is_one_reference(line->text) ||
                is_readable(method, expanded(method, usages, stretch, line->text, limits[i], false))) {
                line->text = expanded(method, usages, stretch, line->text, limits[i], true);
                break;
            }
        const Variable *target = line->targets.count == 1 ? line->targets.items[0] : NULL;
        if (target && !target->is_fixed && !target->is_reassigned && !target->sizes)
            usages[target->id] = (Usage){usages[target->id].reads, stretch, line};
        // Any other statement may change what an earlier line reads.
        stretch += !line->targets.count;
    }
    return_directly(method);
}
