#include "onnx/python/unnest.h"

#include "onnx/annotate/identifiers.h"
#include "onnx/python/scan.h"
#include "onnx/python/scope.h"

// Python itself parses no deeper brackets.
enum { DEEPEST_NESTING = 200 };

typedef struct {
    Arena *arena;
    Namer namer;
    Names lines;
    LIST(Binding *) assigned;
    Table unread;      // Parameters that need no value, by their address in the expression.
    Table reassigned;  // The names that a walrus assigns to.
    bool after_walrus; // The unfinished statement assigns, so nothing may move before it.
    bool too_deep;
} Unnester;

// Where an expression stands.
typedef struct {
    Function *function;
    Binding *scope;
    int indent, depth;
    bool is_lazy, is_repeated; // It may not be evaluated; it is in a comprehension.
} Place;

typedef struct {
    Items parameters, arguments;
    Bytes body;
} Lambda;

static const char *rewritten(Unnester *u, Place place, Bytes code);
static void write_result(Unnester *u, Place place, Bytes code);

static const char *copied(Unnester *u, Bytes code) {
    return text_copy(u->arena, code.data, code.length);
}

static void write_line(Unnester *u, Place place, const char *line) {
    PUSH(u->arena, u->lines, text(u->arena, "%*s%s", place.indent, "", line));
}

static bool descend(Unnester *u, Place *place) {
    u->too_deep |= ++place->depth > DEEPEST_NESTING;
    return !u->too_deep;
}

static bool is_one_piece(Bytes code) {
    return after_piece(code.data, end_of(code)) == end_of(code);
}

static bool is_lambda(Bytes code) {
    return begins(code, "lambda ") || begins(code, "lambda:");
}

static bool is_name(Bytes code) {
    return code.length && strchr(LETTERS, *code.data) && is_one_piece(code);
}

// Whether it binds as tightly as a name does.
static bool is_primary(Bytes code) {
    for (const char *at = code.data; at < end_of(code); at = after_piece(at, end_of(code)))
        if (!is_word_character(*at) && !strchr(".([{\"'", *at))
            return false;
    return code.length && !strchr(DIGITS, *code.data);
}

// Without the parentheses around it. Only a statement can do without those of a tuple.
static Bytes bare(Bytes code, bool in_statement) {
    for (int depth = 0; depth < DEEPEST_NESTING && begins(code, "(") && is_one_piece(code); depth++) {
        Bytes inner = contents_of(code);
        if (!inner.length || end_of(inner)[-1] == ',' || has_piece(inner, " for ") || has_piece(inner, ":=") ||
            (!in_statement && has_piece(inner, ",")))
            break;
        code = inner;
    }
    return code;
}

static Lambda lambda_of(Unnester *u, Bytes code) {
    const char *body = after_piece(code.data, end_of(code));
    return (Lambda){items_of(u->arena, between(code.data + strlen("lambda"), body - 1)),
                    .body = between(body, end_of(code))};
}

// "a" for "a", "*a" and "a=1".
static Bytes name_of(Bytes parameter) {
    return between(parameter.data + strspn(parameter.data, "*/"), find_piece(parameter, "="));
}

static Bytes default_of(Bytes parameter) {
    return between(find_piece(parameter, "=") + has_piece(parameter, "="), end_of(parameter));
}

static bool has_computed_default(Bytes parameter) {
    return has_piece(default_of(parameter), "(") || has_piece(default_of(parameter), "[") ||
           has_piece(default_of(parameter), "{");
}

static bool is_keyword_argument(Bytes item) {
    Bytes rest = between(after_piece(item.data, end_of(item)), end_of(item));
    return begins(rest, "=") && !begins(rest, "==");
}

static const char *assigned(Unnester *u, Place place, const char *targets, const char *value) {
    Bytes code = bare(bytes_of(value), true);
    write_line(u, place, text(u->arena, has_piece(code, ":=") ? "%s = (%s)" : "%s = %s", targets, copied(u, code)));
    u->after_walrus = false;
    return targets;
}

// Writes a def. Gives its name, and in `captured` what each call must pass first.
static const char *define(Unnester *u, Place place, Lambda lambda, Bytes stem, Names *captured) {
    Function function = {place.function};
    Place inside = {&function, place.scope, place.indent + 4, place.depth};
    const char *name = unused_local(&u->namer, place.function, stem);
    const char **defaults = NEW_ARRAY(u->arena, const char *, lambda.parameters.count);
    EACH (parameter, lambda.parameters) {
        const char *value = rewritten(u, place, default_of(*parameter));
        if (has_computed_default(*parameter))
            value = assigned(u, place, unused_local(&u->namer, place.function, name_of(*parameter)), value);
        defaults[parameter - lambda.parameters.items] = value;
    }
    Names own = {0};
    for (size_t i = 0; i < lambda.parameters.count; i++) {
        Bytes parameter = lambda.parameters.items[i], source = name_of(parameter);
        const char *local = source.length ? shadowing_local(&u->namer, &function, inside.scope, source) : "";
        inside.scope = with_binding(&u->namer, inside.scope, source, local);
        PUSH(u->arena, own,
             text(u->arena, "%s%s%s%s", copied(u, between(parameter.data, source.data)), local, *defaults[i] ? "=" : "",
                  defaults[i]));
    }

    const char *previous = u->lines.count ? u->lines.items[u->lines.count - 1] : "";
    if (*previous && !ends_with(previous, ":"))
        PUSH(u->arena, u->lines, "");
    size_t header = u->lines.count;
    write_line(u, place, "def:");
    bool after_walrus = u->after_walrus;
    u->after_walrus = false;
    write_result(u, inside, lambda.body);
    u->after_walrus = after_walrus;
    PUSH(u->arena, u->lines, "");
    release_locals(&u->namer, &function);

    *captured = function.captured;
    u->lines.items[header] =
        text(u->arena, "%*sdef %s(%s%s%s):", place.indent, "", name, joined(u->arena, *captured, ", "),
             captured->count && own.count ? ", " : "", joined(u->arena, own, ", "));
    return name;
}

// Whether a def before the statement would evaluate a default too early.
static bool defaults_must_wait(const Unnester *u, Place place, Lambda lambda) {
    EACH (parameter, lambda.parameters) {
        Bytes value = default_of(*parameter);
        bool is_number = !value.length || strspn(value.data, DIGITS ".e+-") >= value.length;
        if (!is_number && (place.is_lazy || u->after_walrus))
            return true;
    }
    return false;
}

// A lambda as a value. If it depends on where it stands, a second def makes it there.
static const char *function_for(Unnester *u, Place place, Bytes code, Bytes stem) {
    Lambda lambda = lambda_of(u, code);
    Names captured;
    if (!place.is_repeated && !defaults_must_wait(u, place, lambda))
        return define(u, place, lambda, stem, &captured);
    const char *maker = define(u, place, (Lambda){.body = code}, bytes_of("make_function"), &captured);
    return text(u->arena, "%s(%s)", maker, joined(u->arena, captured, ", "));
}

static const char *rewritten_items(Unnester *u, Place place, Items items, size_t first) {
    Names parts = {0};
    for (size_t i = first; i < items.count; i++)
        PUSH(u->arena, parts, rewritten(u, place, items.items[i]));
    return joined(u->arena, parts, ", ");
}

// Reads "(lambda ...)(...)" at the start of the code. Gives its end, or NULL.
static const char *read_application(Unnester *u, Bytes code, Lambda *lambda) {
    if (!begins(code, "(lambda"))
        return NULL;
    const char *arguments = after_piece(code.data, end_of(code)), *end = after_piece(arguments, end_of(code));
    Bytes function = bare(between(code.data, arguments), false);
    if (arguments == end || *arguments != '(' || !is_lambda(function))
        return NULL;
    *lambda = lambda_of(u, function);
    lambda->arguments = items_of(u->arena, contents_of(between(arguments, end)));
    EACH (argument, lambda->arguments)
        if (has_piece(*argument, " for "))
            *argument = between(arguments, end);
    return end;
}

// How many parameters come before the first starred parameter or argument.
static size_t count_plain(Lambda lambda) {
    size_t count = 0;
    while (count < lambda.parameters.count && !begins(lambda.parameters.items[count], "*") &&
           !(count < lambda.arguments.count && begins(lambda.arguments.items[count], "*")))
        count++;
    return count;
}

static bool becomes_assignments(Unnester *u, Place place, Lambda lambda) {
    EACH (argument, lambda.arguments)
        if (is_keyword_argument(*argument) || begins(*argument, "**"))
            return false;
    size_t plain = count_plain(lambda), count = lambda.parameters.count;
    for (size_t i = 0; i < count; i++) {
        Bytes parameter = lambda.parameters.items[i];
        bool is_rest = i == plain && i + 1 == count && begins(parameter, "*") && !begins(parameter, "**");
        if (!is_rest && !is_name(i < plain ? between(parameter.data, find_piece(parameter, "=")) : parameter))
            return false;
    }
    return !place.is_lazy && !u->after_walrus;
}

static bool is_unread(Unnester *u, Bytes parameter) {
    const char *address = name_of(parameter).data;
    return table_find(&u->unread, &address, sizeof address);
}

static bool is_reassigned(Unnester *u, Bytes name) {
    return table_find(&u->reassigned, name.data, name.length);
}

static Binding *bind_parameter(Unnester *u, Binding *scope, Bytes parameter, const char *name) {
    PUSH(u->arena, u->assigned, with_binding(&u->namer, scope, name_of(parameter), name));
    return u->assigned.items[u->assigned.count - 1];
}

// The name or the number that stands for a parameter.
static const char *name_for(Unnester *u, Place place, Bytes name, Bytes argument) {
    const char *value = is_lambda(argument) ? function_for(u, place, argument, name) : rewritten(u, place, argument);
    bool is_fraction = strchr(value, '.') && !value[strspn(value, DIGITS ".")];
    if ((is_name(bytes_of(value)) || is_fraction) && !is_reassigned(u, name) && !is_reassigned(u, argument))
        return value;
    return assigned(u, place, unused_local(&u->namer, place.function, name), value);
}

// One assignment for the parameters from `first` on, where a star hides which argument is whose.
static Binding *unpack(Unnester *u, Place place, Lambda lambda, size_t first, Binding *scope) {
    bool is_needed = false;
    for (size_t i = first; i < lambda.parameters.count; i++)
        is_needed |= !is_unread(u, lambda.parameters.items[i]);
    if (!is_needed)
        return scope;
    bool collects = begins(lambda.parameters.items[first], "*"), is_single = lambda.arguments.count == first + 1;
    const char *value =
        is_single && !collects
            ? rewritten(u, place,
                        between(lambda.arguments.items[first].data + 1, end_of(lambda.arguments.items[first])))
            : text(u->arena, is_single ? "(%s,)" : "(%s)", rewritten_items(u, place, lambda.arguments, first));
    Names targets = {0};
    for (size_t i = first; i < lambda.parameters.count; i++) {
        Bytes parameter = lambda.parameters.items[i];
        bool is_read = !is_unread(u, parameter);
        PUSH(u->arena, targets, is_read ? unused_local(&u->namer, place.function, name_of(parameter)) : "_");
        scope = is_read ? bind_parameter(u, scope, parameter, targets.items[targets.count - 1]) : scope;
    }
    const char *list = joined(u->arena, targets, ", ");
    assigned(u, place, targets.count == 1 && !collects ? text(u->arena, "(%s,)", list) : list, value);
    return scope;
}

// Assigns the arguments, and gives the place of the body.
static Place enter(Unnester *u, Place place, Lambda lambda) {
    Binding *scope = place.scope;
    size_t plain = count_plain(lambda);
    for (size_t i = 0; i < plain; i++) {
        Bytes parameter = lambda.parameters.items[i];
        Bytes argument = bare(i < lambda.arguments.count ? lambda.arguments.items[i] : default_of(parameter), false);
        if (!is_unread(u, parameter))
            scope = bind_parameter(u, scope, parameter, name_for(u, place, name_of(parameter), argument));
    }
    place.scope = unpack(u, place, lambda, plain, scope);
    return place;
}

static const char *rewritten_application(Unnester *u, Place place, Lambda lambda, bool is_operand) {
    if (becomes_assignments(u, place, lambda)) {
        const char *value = rewritten(u, enter(u, place, lambda), bare(lambda.body, false));
        return is_operand && !is_primary(bytes_of(value)) ? text(u->arena, "(%s)", value) : value;
    }
    Names captured;
    const char *name = define(u, place, lambda, bytes_of(place.is_repeated ? "step" : "compute"), &captured);
    if (lambda.arguments.count)
        PUSH(u->arena, captured, rewritten_items(u, place, lambda.arguments, 0));
    return text(u->arena, "%s(%s)", name, joined(u->arena, captured, ", "));
}

static const char *rewritten_comprehension(Unnester *u, Place place, Bytes code) {
    Function variables = {0};
    Buffer clauses = {.arena = u->arena};
    const char *first = find_piece(code, " for "), *end = end_of(code);
    for (const char *at = first, *next; at < end; at = next) {
        Bytes rest = between(at + strlen(" for "), end), clause = between(rest.data, next = find_piece(rest, " for "));
        const char *in = find_piece(clause, " in "), *condition = find_piece(clause, " if ");
        const char *source = rewritten(u, place, between(in + strlen(" in"), condition));
        const char *targets = copied(u, between(clause.data, in)), *name = targets;
        for (size_t length; (length = next_name(&name)); name += length) {
            Bytes variable = {length, name};
            place.scope = with_binding(&u->namer, place.scope, variable, unused_local(&u->namer, &variables, variable));
            place.scope->looping = place.function;
        }
        place.is_lazy = place.is_repeated = true;
        append(&clauses, " for %s in %s", rewritten(u, place, between(clause.data, in)), source);
        if (condition < next)
            append(&clauses, " %s", rewritten(u, place, between(condition, next)));
    }
    const char *element = rewritten(u, place, between(code.data, first));
    release_locals(&u->namer, &variables);
    return text(u->arena, "%s%s", element, buffer_text(&clauses));
}

static const char *rewritten_brackets(Unnester *u, Place place, Bytes brackets, bool follows_operand) {
    Bytes code = contents_of(brackets);
    const char *inner = has_piece(code, " for ") ? rewritten_comprehension(u, place, code)
                                                 : rewritten_items(u, place, items_of(u->arena, code), 0);
    bool ends_in_comma = code.length && end_of(code)[-1] == ',';
    if (*brackets.data == '(' && !follows_operand && !ends_in_comma && is_primary(bytes_of(inner)))
        return inner;
    return text(u->arena, "%c%s%s%c", *brackets.data, inner, ends_in_comma ? "," : "", end_of(brackets)[-1]);
}

// Rewrites an expression or an item of a list, and writes the statements that must come before it.
static const char *rewritten(Unnester *u, Place place, Bytes code) {
    if (!descend(u, &place))
        return "";
    Buffer out = {.arena = u->arena};
    const char *end = end_of(code), *start = is_keyword_argument(code) ? find_piece(code, "=") + 1 : code.data;
    append_bytes(&out, code.data, (size_t)(start - code.data));
    const char *condition = is_lambda(between(start, end)) ? end : find_piece(code, " if ");
    for (const char *at = start, *next; at < end; at = next) {
        Bytes rest = {(size_t)(end - at), at};
        place.is_lazy |= begins(rest, " and ") || begins(rest, " or ") || begins(rest, " else ");
        Place here = place;
        here.is_lazy |= at < condition && condition < end;
        bool follows_operand = at > start && ends_operand(at[-1]);
        Lambda lambda;
        if (is_lambda(rest)) {
            append_string(&out, function_for(u, here, rest, bytes_of("function")));
            break;
        }
        if (!follows_operand && (next = read_application(u, rest, &lambda)) && !defaults_must_wait(u, here, lambda)) {
            append_string(&out, rewritten_application(u, here, lambda, at > start || next < end));
            continue;
        }
        next = after_piece(at, end);
        Bytes piece = {(size_t)(next - at), at};
        if (is_opening(*at))
            append_string(&out, rewritten_brackets(u, here, piece, follows_operand));
        else if (is_name(piece) && !(at > start && at[-1] == '.'))
            append_string(&out, resolve_in_scope(&u->namer, place.function, place.scope, piece));
        else
            append_bytes(&out, piece.data, piece.length);
    }
    if (has_piece(code, ":=")) {
        Bytes target = between(code.data, find_piece(code, ":="));
        table_mark(u->arena, &u->reassigned, target.data, target.length);
        u->after_walrus = true;
    }
    return buffer_text(&out);
}

static void write_result(Unnester *u, Place place, Bytes code) {
    if (!descend(u, &place))
        return;
    code = bare(code, false);
    const char *end = end_of(code), *condition = find_piece(code, " if "), *otherwise = find_piece(code, " else ");
    Lambda lambda;
    if (read_application(u, code, &lambda) == end && becomes_assignments(u, place, lambda)) {
        write_result(u, enter(u, place, lambda), lambda.body);
    } else if (otherwise < end && !is_lambda(code) && mentions_name(copied(u, code), "lambda")) {
        const char *test = rewritten(u, place, bare(between(condition + strlen(" if"), otherwise), false));
        write_line(u, place, text(u->arena, "if %s:", test));
        Place branch = place;
        branch.indent += 4;
        u->after_walrus = false;
        write_result(u, branch, between(code.data, condition));
        u->after_walrus = false;
        write_result(u, place, between(otherwise + strlen(" else"), end));
    } else {
        write_line(u, place, text(u->arena, "return %s", copied(u, bare(bytes_of(rewritten(u, place, code)), true))));
    }
}

static size_t count_facts(const Unnester *u) {
    return u->unread.count + u->namer.globals.count + u->reassigned.count;
}

// A name's fate depends on text that comes after it, so this writes the body anew until a pass learns nothing more.
Names unnested(Arena *arena, const char *expression, Names parameters) {
    Arena scratch = {0};
    Unnester u = {&scratch, {&scratch}};
    for (size_t facts = SIZE_MAX; facts != count_facts(&u) && !u.too_deep;) {
        facts = count_facts(&u);
        u.lines.count = u.assigned.count = 0;
        u.after_walrus = false;
        restart_naming(&u.namer, parameters);
        write_result(&u, (Place){&(Function){0}}, bytes_of(expression));
        EACH (binding, u.assigned)
            if (!(*binding)->is_read)
                table_mark(&scratch, &u.unread, &(*binding)->source.data, sizeof(char *));
    }
    Names lines = {0};
    if (u.too_deep)
        PUSH(arena, lines, text(arena, "return %s", expression));
    for (size_t i = 0; i < u.lines.count && !u.too_deep; i++)
        PUSH(arena, lines, text(arena, "%s", u.lines.items[i]));
    arena_free(&scratch);
    return lines;
}
