// Names for a method's variables. One whose value is no longer needed passes its name on.
#include "onnx/module/method.h"

typedef struct {
    const char *name, *stem;
    size_t first, last; // Lines, counted from 1.
    size_t mentions;
    int depth; // Of its first line.
} Life;

typedef struct {
    Module *m;
    Method *method;
    Life *lives;        // By variable.
    Table bearers;      // Of Life: the latest with each name.
    Table last_numbers; // By stem.
} Namer;

static void mention(Namer *n, const Variable *variable, size_t line, size_t block_start, size_t block_end) {
    Life *life = &n->lives[variable->id];
    int depth = line ? n->method->lines.items[line - 1].depth : 0;
    life->depth = life->mentions ? life->depth : depth;
    life->first = life->mentions++ ? life->first : line;
    // A block may run again, and another branch may read it.
    size_t last = life->first <= block_start || depth > life->depth || variable->is_reassigned ? block_end : line;
    life->last = last > life->last ? last : life->last;
    life->last = line > life->last ? line : life->last;
}

static void find_lives(Namer *n) {
    const Method *method = n->method;
    EACH (parameter, method->parameters)
        mention(n, parameter->variable, 0, 0, 0);
    size_t block_start = 0, block_end = 0;
    for (size_t i = 0; i < method->lines.count; i++) {
        const Line *line = &method->lines.items[i];
        if (i + 1 > block_end) {
            block_start = i + 1;
            for (block_end = i + 1; block_end < method->lines.count; block_end++) {
                const Line *next = &method->lines.items[block_end];
                if (!next->depth && !(next->text && same_text(next->text, "else:")))
                    break;
            }
        }
        if (!line->text)
            continue;
        const char *at = line->text, *end;
        for (const Variable *variable; (variable = next_reference(method, &at, &end)); at = end)
            mention(n, variable, i + 1, block_start, block_end);
        EACH (target, line->targets)
            if (*target)
                mention(n, *target, i + 1, block_start, block_end);
    }
}

// "past_key_values_0_key" gives "past_key_values_key".
static const char *without_numbers(Arena *arena, const char *name) {
    Buffer out = {.arena = arena};
    for (const char *at = name; *at;) {
        size_t digits = *at == '_' ? strspn(at + 1, DIGITS) : 0;
        bool is_number = digits && (!at[digits + 1] || at[digits + 1] == '_');
        append_bytes(&out, at, !is_number);
        at += is_number ? digits + 1 : 1;
    }
    return buffer_text(&out);
}

// A class serves all its blocks, so a name should not have the number of the first.
static void find_stems(Namer *n) {
    Arena *arena = n->m->arena;
    Table hints = {0};
    static const char several[] = "";
    EACH (variable, n->method->variables) {
        const char *hint = (*variable)->hint;
        const char **first = hint ? (const char **)table_slot(arena, &hints, without_numbers(arena, hint)) : NULL;
        if (first)
            *first = !*first || same_text(*first, hint) ? hint : several;
    }
    EACH (variable, n->method->variables) {
        const char *hint = (*variable)->hint, *plain = hint ? without_numbers(arena, hint) : NULL;
        n->lives[(*variable)->id].stem =
            plain && n->method->scope->parent && table_get(&hints, plain) != several ? plain : hint;
    }
}

// A plain assignment reads before it writes, so its target may have the name of what dies there.
static bool is_free(const Namer *n, const char *name, size_t line, bool reads_first) {
    const Life *bearer = table_get(&n->bearers, name);
    if (bearer)
        return bearer->last < line || (reads_first && bearer->last == line && bearer->first < line);
    return !is_taken(&n->m->globals, name) || table_get(&n->m->input_names, name);
}

static const char *numbered(Namer *n, const char *stem, size_t line, bool reads_first) {
    // Low numbers are tried again, as they may have come free.
    enum { RETRIED = 9 };
    Arena *arena = n->m->arena;
    const char *joint = strchr(DIGITS, stem[strlen(stem) - 1]) || strlen(stem) > 1 ? "_" : "";
    size_t **last = (size_t **)table_slot(arena, &n->last_numbers, stem);
    *last = *last ? *last : COPY_ARRAY(arena, size_t, &(size_t){RETRIED}, 1);
    for (size_t number = 2;; number = number < RETRIED ? number + 1 : ++**last) {
        const char *name = text(arena, "%s%s%zu", stem, joint, number);
        if (is_free(n, name, line, reads_first))
            return name;
    }
}

static const char *choose_name(Namer *n, const Variable *variable, const Line *line, size_t number) {
    static const char *const usual[] = {"x", "y", "z"};
    const char *stem = n->lives[variable->id].stem;
    bool reads_first = line && line->targets.count;
    if (variable->is_public)
        return variable->hint;
    if (stem && (variable->is_fixed || !is_taken(&n->m->globals, stem) || table_get(&n->m->input_names, stem)))
        return is_free(n, stem, number, reads_first) ? stem : numbered(n, stem, number, reads_first);
    // The name of an operand is best, unless that says what the operand is.
    const char *at = reads_first ? line->text : "", *end, *inherited = NULL;
    for (const Variable *operand; (operand = next_reference(n->method, &at, &end)); at = end) {
        const Life *life = &n->lives[operand->id];
        bool is_usual = life->name && strchr("xyz", *life->name) && !life->name[1 + strspn(life->name + 1, DIGITS)];
        if (is_usual && is_free(n, life->name, number, true) && (!inherited || strcmp(life->name, inherited) < 0))
            inherited = life->name;
    }
    for (size_t i = 0; i < COUNT(usual) && !inherited; i++)
        if (is_free(n, usual[i], number, reads_first))
            return usual[i];
    return inherited ? inherited : numbered(n, "x", number, reads_first);
}

static const char *name_of(Namer *n, const Variable *variable, const Line *line, size_t number) {
    Life *life = variable ? &n->lives[variable->id] : NULL;
    if (!life || (line && life->mentions == 1))
        return "_";
    if (!life->name) {
        life->name = choose_name(n, variable, line, number);
        *table_slot(n->m->arena, &n->bearers, life->name) = life;
    }
    return life->name;
}

static const char *line_text(Namer *n, const Line *line, size_t number) {
    Buffer out = {.arena = n->m->arena};
    const char *at = line->text, *copied = at, *end;
    for (const Variable *variable; (variable = next_reference(n->method, &at, &end)); copied = at = end) {
        append_bytes(&out, copied, (size_t)(at - copied));
        append_string(&out, name_of(n, variable, line, number));
    }
    append_string(&out, copied);
    Names targets = {0};
    EACH (target, line->targets)
        PUSH(out.arena, targets, name_of(n, *target, line, number));
    const char *left = joined(out.arena, targets, ", ");
    if (same_text(left, out.data))
        return line->depth ? text(out.arena, "%*spass", 4 * (line->depth + 1), "") : NULL;
    return text(out.arena, "%*s%s%s%s", 4 * (line->depth + 1), "", left, *left ? " = " : "", out.data);
}

Names method_lines(Module *m, Method *method) {
    inline_values(method);
    Namer n = {m, method, NEW_ARRAY(m->arena, Life, method->variables.count)};
    find_lives(&n);
    find_stems(&n);
    Names parameters = {0}, lines = {0};
    PUSH(m->arena, parameters, "self");
    EACH (parameter, method->parameters)
        PUSH(m->arena, parameters,
             text(m->arena, "%s: %s", name_of(&n, parameter->variable, NULL, 0), parameter->variable->annotation));
    PUSH(m->arena, lines,
         text(m->arena, "def %s(%s) -> %s:", method->name, joined(m->arena, parameters, ", "), method->returns));
    for (size_t i = 0; i < method->lines.count; i++) {
        const char *line = method->lines.items[i].text ? line_text(&n, &method->lines.items[i], i + 1) : NULL;
        if (line)
            PUSH(m->arena, lines, line);
    }
    return lines;
}
