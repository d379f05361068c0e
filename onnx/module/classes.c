// Modules that differ only in numbers are one class, whose constructor takes those numbers.
#include "onnx/module/method.h"

#include "onnx/python/scan.h"

#include <ctype.h>
#include <stdlib.h>

// Goes through the numbers in a constructor twice: to list those of each instance, and then to write the class.
typedef struct {
    Arena *arena;
    Arguments listed;
    const char *const *resolved; // What the class has for each; NULL while they are listed.
    size_t next;
} Numbers;

static const char *take(Numbers *numbers, Argument argument) {
    if (!numbers->resolved) {
        PUSH(numbers->arena, numbers->listed, argument);
        return argument.name;
    }
    const char *value = numbers->resolved[numbers->next++];
    return !argument.usual                    ? value
           : same_text(value, argument.usual) ? NULL
                                              : text(numbers->arena, "%s=%s", argument.name, value);
}

static const char *call_with(Numbers *numbers, const char *callee, Arguments arguments, const char *rest) {
    Names items = {0};
    EACH (argument, arguments) {
        const char *item = take(numbers, *argument);
        if (item)
            PUSH(numbers->arena, items, item);
    }
    if (*rest)
        PUSH(numbers->arena, items, rest);
    return text(numbers->arena, "%s(%s)", callee, joined(numbers->arena, items, ", "));
}

static const char *construction(Numbers *numbers, const Scope *scope);

static const char *list_items(Numbers *numbers, const Scope *scope, bool unpacks) {
    size_t length = item_count(scope);
    const Scope **children = NEW_ARRAY(numbers->arena, const Scope *, length);
    EACH (slot, scope->used)
        if (slot->child)
            children[list_index(slot->child->name)] = slot->child;
    Names items = {0};
    bool are_alike = length > 1;
    for (size_t i = 0; i < length; i++) {
        PUSH(numbers->arena, items, children[i] ? construction(numbers, children[i]) : "nn.Identity()");
        are_alike &= same_text(items.items[i], items.items[0]);
    }
    if (are_alike)
        return text(numbers->arena, unpacks ? "*(%s for _ in range(%zu))" : "%s for _ in range(%zu)", items.items[0],
                    length);
    return text(numbers->arena, unpacks ? "%s" : "[%s]", joined(numbers->arena, items, ", "));
}

static const char *construction(Numbers *numbers, const Scope *scope) {
    if (scope->layer)
        return call_with(numbers, text(numbers->arena, "nn.%s", scope->layer->class_name), scope->layer->arguments,
                         scope->layer->fixed_arguments);
    if (scope->kind == SCOPE_CLASS)
        return call_with(numbers, scope->class_of->name, scope->passed, "");
    bool is_sequential = scope->kind == SCOPE_SEQUENTIAL;
    return text(numbers->arena, "nn.%s(%s)", is_sequential ? "Sequential" : "ModuleList",
                list_items(numbers, scope, is_sequential));
}

static const char *weight_line(Numbers *numbers, const Weight *weight) {
    Arena *arena = numbers->arena;
    Arguments sizes = {0};
    EACH (size, weight->tensor->dims)
        PUSH(arena, sizes, (Argument){"size", py_int(&(Call){arena}, *size)});
    Element element = weight->tensor->element;
    const char *dtype =
        element == ELEMENT_FLOAT || weight->trains ? "" : text(arena, "dtype=torch.%s", torch_dtype(element));
    const char *empty = call_with(numbers, "torch.empty", sizes,
                                  sizes.count ? dtype : text(arena, "()%s%s", *dtype ? ", " : "", dtype));
    if (!weight->trains)
        return text(arena, "self.register_buffer(\"%s\", %s)", weight->name, empty);
    return text(arena,
                is_plain_attribute(weight->name) ? "self.%s = nn.Parameter(%s)"
                                                 : "self.register_parameter(\"%s\", nn.Parameter(%s))",
                weight->name, empty);
}

static Names constructor_lines(Numbers *numbers, const Scope *scope) {
    Arena *arena = numbers->arena;
    Names lines = {0};
    bool is_list = scope->kind != SCOPE_CLASS;
    PUSH(arena, lines, text(arena, "super().__init__(%s)", is_list ? list_items(numbers, scope, true) : ""));
    EACH (slot, scope->used)
        if (slot->weight)
            PUSH(arena, lines, weight_line(numbers, slot->weight));
        else if (!is_list)
            PUSH(arena, lines,
                 text(arena, is_plain_attribute(slot->child->name) ? "self.%s = %s" : "self.add_module(\"%s\", %s)",
                      slot->child->name, construction(numbers, slot->child)));
    return lines;
}

// Smaller integers are mostly axes, and modules that differ in those do different things.
enum { LEAST_SIZE = 5 };

// The name of the keyword argument that starts at a place in a line, unless that is an axis; or NULL.
static const char *keyword_before(Arena *arena, const char *line, const char *at) {
    const char *start = at > line && at[-1] == '=' ? at - 1 : at, *end = start;
    while (start > line && end < at && is_word_character(start[-1]))
        start--;
    const char *name = text_copy(arena, start, (size_t)(end - start));
    return *name && is_attribute_name(name) && !strstr(name, "dim") && !strstr(name, "axis") ? name : NULL;
}

// The number at a place in a line, if instances may differ in it; else zeroed.
static Argument number_at(Arena *arena, const char *line, const char *at) {
    if (!strchr(DIGITS, *at) ||
        (at > line && (is_word_character(at[-1]) || strchr(".[", at[-1]) || at[-1] == VARIABLE_MARK)))
        return (Argument){0};
    char *end;
    bool is_size = strtod(at, &end) >= LEAST_SIZE, is_real = at + strspn(at, DIGITS) < end;
    const char *keyword = keyword_before(arena, line, at);
    if ((!keyword && !is_size && !is_real) || is_word_character(*end))
        return (Argument){0};
    return (Argument){keyword ? keyword : is_real ? "factor" : "size", text_copy(arena, at, (size_t)(end - at))};
}

static const char *with_numbers_taken(Numbers *numbers, const char *line, Names *stored) {
    Buffer out = {.arena = numbers->arena};
    for (const char *at = line, *end = line + strlen(line); at < end;) {
        Argument number = number_at(numbers->arena, line, at);
        const char *next = number.name ? at + strlen(number.value) : is_opening(*at) ? at + 1 : after_piece(at, end);
        const char *taken = number.name ? take(numbers, number) : text_copy(numbers->arena, at, (size_t)(next - at));
        bool is_parameter = number.name && numbers->resolved && !strchr(DIGITS, *taken);
        append(&out, "%s%s", is_parameter ? "self." : "", taken);
        if (is_parameter)
            PUSH(numbers->arena, *stored, taken);
        at = next;
    }
    return buffer_text(&out);
}

// Has the methods read the numbers that differ from attributes, which the constructor then sets.
static void store_numbers(Numbers *numbers, const Scope *scope, Names *constructor) {
    Names stored = {0};
    Table seen = {0};
    EACH (method, scope->methods)
        EACH (line, (*method)->lines)
            line->text = with_numbers_taken(numbers, line->text, &stored);
    EACH (name, stored)
        if (table_mark(numbers->arena, &seen, *name, strlen(*name)))
            PUSH(numbers->arena, *constructor, text(numbers->arena, "self.%s = %s", *name, *name));
}

static const char *camel_case(Arena *arena, const char *name) {
    Buffer out = {.arena = arena};
    const char *plain = plain_name(arena, name);
    size_t length = strlen(plain);
    while (length > 1 && strchr(DIGITS "_", plain[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++)
        if (plain[i] != '_')
            append(&out, "%c", !i || plain[i - 1] == '_' ? toupper(plain[i]) : plain[i]);
    return buffer_text(&out);
}

static const char *class_stem(Module *m, const Scope *scope) {
    const char *recorded = table_get(&m->plan.records.classes, scope->path);
    if (recorded)
        return camel_case(m->arena, recorded);
    if (list_index(scope->name) < 0)
        return camel_case(m->arena, scope->name);
    return scope->all_steps == 1 && scope->last_step ? camel_case(m->arena, scope->last_step->op_type) : "Block";
}

// The words that end all instances' names, as "Proj" does for q_proj and k_proj; or else the first one's name.
static const char *shared_stem(Module *m, const Class *class_of) {
    const char *first = class_stem(m, class_of->instances.items[0]), *ending = first;
    EACH (instance, class_of->instances) {
        const char *own = class_stem(m, *instance);
        while (*ending && !(isupper(*ending) && ends_with(own, ending)))
            ending++;
    }
    return *ending ? ending : first;
}

// A name that is taken gets that of the module around it in front, or else a number.
static const char *class_name(Module *m, const Class *class_of) {
    const Scope *scope = class_of->instances.items[0], *outer = scope->parent;
    const char *stem = shared_stem(m, class_of), *name = same_text(stem, "Model") ? "InnerModel" : stem;
    if (is_taken(&m->globals, name) && outer->parent && list_index(outer->name) < 0 && list_index(scope->name) < 0 &&
        !table_get(&m->plan.records.classes, scope->path) && !same_text(stem, class_stem(m, outer)))
        name = text(m->arena, "%s%s", class_stem(m, outer), stem);
    return numbered_identifier(&m->globals, name, "");
}

static const char *annotation_of(const Class *class_of, size_t position) {
    const char *widest = "int";
    EACH (instance, class_of->instances) {
        const char *value = (*instance)->arguments.items[position].value;
        if (*value == '(')
            return "int | tuple[int, ...]";
        widest = strchr("TF", *value) ? "bool" : strpbrk(value, ".e") ? "float" : widest;
    }
    return widest;
}

static void write_constructor(Module *m, Class *class_of) {
    Arena *arena = m->arena;
    const Scope *first = class_of->instances.items[0];
    class_of->name = first->parent ? class_name(m, class_of) : "Model";
    Identifiers names = new_identifiers(arena, class_of->instances.count > 1 ? RESERVED_NAMES : "");
    Table by_values = {0};
    const char **resolved = NEW_ARRAY(arena, const char *, first->arguments.count + 1);
    LIST(size_t) taken = {0};
    for (size_t i = 0; i < first->arguments.count; i++) {
        Buffer values = {.arena = arena};
        bool varies = false;
        EACH (instance, class_of->instances) {
            append(&values, "%s;", (*instance)->arguments.items[i].value);
            varies |= !same_text((*instance)->arguments.items[i].value, first->arguments.items[i].value);
        }
        const char **name = varies ? (const char **)table_slot(arena, &by_values, values.data) : NULL;
        if (name && !*name) {
            const char *stem = first->arguments.items[i].name;
            do
                *name = numbered_identifier(&names, stem, "_");
            while (table_get(&first->attributes, *name));
            PUSH(arena, class_of->parameters, text(arena, "%s: %s", *name, annotation_of(class_of, i)));
            PUSH(arena, taken, i);
        }
        resolved[i] = name ? *name : first->arguments.items[i].value;
    }
    Numbers numbers = {arena, .resolved = resolved};
    class_of->lines = constructor_lines(&numbers, first);
    store_numbers(&numbers, first, &class_of->lines);
    EACH (instance, class_of->instances) {
        Arguments kept = {0};
        EACH (position, taken)
            PUSH(arena, kept,
                 (Argument){first->arguments.items[*position].name, (*instance)->arguments.items[*position].value});
        (*instance)->passed = kept;
    }
}

typedef LIST(Scope *) Scopes;

// A module's height is one more than that of the highest class below it.
static int sort_by_height(Arena *arena, Scope *scope, Scopes *by_height) {
    int height = 0;
    EACH (slot, scope->used) {
        int own = slot->child ? sort_by_height(arena, slot->child, by_height) : 0;
        height = own > height ? own : height;
    }
    if (scope->kind != SCOPE_CLASS && scope->parent)
        return height;
    PUSH(arena, by_height[height], scope);
    return height + 1;
}

static const char *method_form(Numbers *numbers, const Method *method) {
    Method form = *method;
    form.lines.items = COPY_ARRAY(numbers->arena, Line, method->lines.items, method->lines.count);
    EACH (line, form.lines)
        line->text = with_numbers_taken(numbers, line->text, NULL);
    return signature_of(&form);
}

static void join_class(Module *m, Table *by_form, Scope *scope) {
    Numbers numbers = {m->arena};
    const char *recorded = table_get(&m->plan.records.classes, scope->path);
    Buffer form = {.arena = m->arena};
    append(&form, "%s\n%s", recorded ? recorded : "", joined(m->arena, constructor_lines(&numbers, scope), ", "));
    EACH (method, scope->methods)
        append(&form, "\n\n%s", method_form(&numbers, *method));
    scope->arguments = numbers.listed;
    Class **class_of = (Class **)table_slot(m->arena, by_form, form.data);
    if (!*class_of) {
        *class_of = NEW(m->arena, Class);
        PUSH(m->arena, m->classes, *class_of);
    }
    scope->class_of = *class_of;
    PUSH(m->arena, scope->class_of->instances, scope);
}

void find_classes(Module *m) {
    // Names that differ from their keys can lead twice as deep, and a layer lies one deeper.
    Scopes by_height[2 * MAX_MODULE_DEPTH + 2] = {0};
    int heights = sort_by_height(m->arena, m->plan.root, by_height);
    for (int height = 0; height < heights; height++) {
        Table by_form = {0};
        size_t first = m->classes.count;
        EACH (scope, by_height[height])
            join_class(m, &by_form, *scope);
        for (size_t i = first; i < m->classes.count; i++)
            write_constructor(m, m->classes.items[i]);
    }
}
