#include "onnx/python/wrap.h"

#include "onnx/python/scan.h"

enum { LEVEL = 4 };

// What a line may break before, the loosest first.
static const char *const operators[][8] = {
    {" for "},
    {" if ", " else "},
    {" or "},
    {" and "},
    {" == ", " != ", " < ", " <= ", " > ", " >= ", " is ", " not in "},
    {" | "},
    {" ^ "},
    {" & "},
    {" << ", " >> "},
    {" + ", " - "},
    {" * ", " / ", " // ", " % ", " @ "},
    {" ** "},
};
enum { METHOD = COUNT(operators), NO_OPERATOR };

// Only the code may be broken.
typedef struct {
    size_t indent;
    const char *head;
    Bytes code;
    const char *tail;
} Line;

static void write_enclosed(Buffer *out, Line line);

static bool fits_up_to(Line line, const char *end) {
    return line.indent + strlen(line.head) + (size_t)(end - line.code.data) <= COLUMNS;
}

static bool fits(Line line) {
    return line.indent + strlen(line.head) + line.code.length + strlen(line.tail) <= COLUMNS;
}

static void write_line(Buffer *out, Line line) {
    append(out, "%*s%s%.*s%s\n", (int)line.indent, "", line.head, (int)line.code.length, line.code.data, line.tail);
}

static size_t operator_at(Bytes code, const char *at) {
    if (*at == '.' && at > code.data && strchr(")]", at[-1]))
        return METHOD;
    for (size_t level = 0; *at == ' ' && level < COUNT(operators); level++)
        for (size_t i = 0; i < COUNT(*operators) && operators[level][i]; i++)
            if (begins((Bytes){(size_t)(end_of(code) - at), at}, operators[level][i]))
                return level;
    return NO_OPERATOR;
}

static size_t loosest_operator(Bytes code) {
    size_t loosest = NO_OPERATOR;
    for (const char *at = code.data; at < end_of(code); at = after_piece(at, end_of(code))) {
        size_t level = operator_at(code, at);
        loosest = level < loosest ? level : loosest;
    }
    return loosest;
}

static bool holds_call(Bytes item) {
    for (const char *at = item.data; at < end_of(item); at = is_opening(*at) ? at + 1 : after_piece(at, end_of(item)))
        if (*at == '(' && at > item.data && ends_operand(at[-1]))
            return true;
    return false;
}

static void write_items(Buffer *out, size_t indent, Bytes code, bool is_subscript) {
    if (fits((Line){indent, "", code, ""})) {
        write_line(out, (Line){indent, "", code, ""});
        return;
    }
    Arena scratch = ARENA_ON_STACK(512);
    Items items = items_of(&scratch, code);
    bool ends_in_comma = end_of(code)[-1] == ',' || (items.count > 1 && !is_subscript);
    for (size_t i = 0; i < items.count;) {
        Line line = {indent, "", items.items[i++], ","};
        for (bool packs = !holds_call(line.code); packs && i < items.count; i++) {
            Bytes longer = between(line.code.data, end_of(items.items[i]));
            if (!fits((Line){indent, "", longer, ","}) || holds_call(items.items[i]))
                break;
            line.code = longer;
        }
        line.tail = i < items.count || ends_in_comma ? "," : "";
        write_enclosed(out, line);
    }
    arena_free(&scratch);
}

typedef struct {
    Bytes brackets; // Empty if there are none.
    bool suffices;  // What is before them fits on a line, and so does what is after them.
} Break;

// The largest brackets that suffice, or else the last that open in time, or else the first.
static Break best_break(Line line) {
    Break best = {0};
    const char *end = end_of(line.code);
    for (const char *at = line.code.data, *next; at < end; at = next) {
        bool opens_in_time = fits_up_to(line, at + 1);
        if (!opens_in_time && best.brackets.length)
            break;
        next = after_piece(at, end);
        Bytes piece = between(at, next);
        if (!is_opening(*at) || !contents_of(piece).length)
            continue;
        bool suffices = opens_in_time && fits((Line){line.indent, "", between(next - 1, end), line.tail});
        if (!best.suffices || (suffices && piece.length >= best.brackets.length))
            best = (Break){piece, suffices};
    }
    return best;
}

static void break_in_brackets(Buffer *out, Line line) {
    for (Bytes brackets; !fits(line) && (brackets = best_break(line).brackets).length;) {
        const char *opening = brackets.data, *closing = end_of(brackets) - 1;
        bool is_subscript = *opening == '[' && opening > line.code.data && ends_operand(opening[-1]);
        write_line(out, (Line){line.indent, line.head, between(line.code.data, opening + 1), ""});
        write_items(out, line.indent + LEVEL, contents_of(brackets), is_subscript);
        line = (Line){line.indent, "", between(closing, end_of(line.code)), line.tail};
    }
    write_line(out, line);
}

// For code within brackets, where a line may end anywhere.
static void write_enclosed(Buffer *out, Line line) {
    // Past the last column no break helps, which also bounds the recursion.
    if (fits(line) || line.indent >= COLUMNS) {
        write_line(out, line);
        return;
    }
    size_t level = loosest_operator(line.code);
    Break best = best_break(line);
    // A chain of methods breaks in brackets only if they hold much of it.
    if (level == NO_OPERATOR || (level == METHOD && best.suffices && 3 * best.brackets.length > line.code.length)) {
        break_in_brackets(out, line);
        return;
    }
    const char *start = line.code.data, *end = end_of(line.code);
    for (const char *at = start; at < end; at = after_piece(at, end))
        if (operator_at(line.code, at) == level) {
            write_enclosed(out, (Line){line.indent, "", between(start, at), ""});
            start = at;
        }
    write_enclosed(out, (Line){line.indent, "", between(start, end), line.tail});
}

// Leaves the closing parenthesis to the caller.
static void open_parentheses(Buffer *out, Line line) {
    write_line(out, (Line){line.indent, line.head, bytes_of("("), ""});
    write_items(out, line.indent + LEVEL, line.code, false);
}

static bool needs_parentheses(Line line) {
    size_t level = loosest_operator(line.code);
    if (level < METHOD || has_piece(line.code, ","))
        return true;
    Break best = best_break(line);
    if (!best.brackets.length)
        return fits((Line){line.indent + LEVEL, "", line.code, ""});
    return !best.suffices && (level == METHOD || !fits_up_to(line, best.brackets.data + 1));
}

// Where the expression starts that ends a statement and may be put in parentheses, or 0.
static size_t value_offset(Bytes code) {
    static const char *const keywords[] = {"return ", "del ", "if ", "elif ", "while "};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (begins(code, keywords[i]))
            return strlen(keywords[i]);
    const char *sign = begins(code, "for ") ? " in " : begins(code, "from ") ? " import " : " = ";
    return has_piece(code, sign) ? (size_t)(find_piece(code, sign) - code.data) + strlen(sign) : 0;
}

static void write_statement(Buffer *out, Arena *scratch, Line line) {
    const char *start = line.code.data, *end = end_of(line.code), *value = start + value_offset(line.code);
    if (value == start) {
        break_in_brackets(out, line);
        return;
    }
    if (end[-1] == ':')
        line.tail = --end;
    Bytes head = {(size_t)(value - start), start};
    line.head = text_copy(scratch, head.data, head.length);
    line.code = between(value, end);
    if (!fits_up_to(line, line.code.data + 1) && has_piece(head, ",")) {
        bool loops = begins(head, "for ");
        const char *keyword = loops ? "for " : "", *sign = loops ? " in " : " = ";
        open_parentheses(out, (Line){line.indent, keyword, between(start + strlen(keyword), value - strlen(sign)), ""});
        line.head = text(scratch, ")%s", sign);
    }
    if (fits(line) || !needs_parentheses(line)) {
        break_in_brackets(out, line);
        return;
    }
    open_parentheses(out, line);
    write_line(out, (Line){line.indent, "", bytes_of(")"), line.tail});
}

void append_wrapped(Buffer *out, int indent, const char *line) {
    size_t spaces = strspn(line, " ");
    Bytes whole = bytes_of(line + spaces), code = between(whole.data, find_piece(whole, "#"));
    Line statement = {whole.length ? (size_t)indent + spaces : 0, "", code, ""};
    bool is_short = fits(statement) || !code.length;
    statement.tail = end_of(code); // A comment is no reason to break the code.
    Arena scratch = ARENA_ON_STACK(512);
    if (is_short)
        write_line(out, statement);
    else
        write_statement(out, &scratch, statement);
    arena_free(&scratch);
}
