#include "onnx/module/tree.h"

#include <stdlib.h>

// An exporter drops some items of a Sequential, such as a Dropout. A list may lack this many more than it has.
enum { SPARE_GAPS = 8 };

Scope *new_root(Arena *arena) {
    return COPY_ARRAY(arena, Scope, (&(Scope){"", "", .is_used = true}), 1);
}

static const char *joined_path(Arena *arena, const Scope *scope, const char *name) {
    return scope->parent ? text(arena, "%s.%s", scope->path, name) : name;
}

Scope *child_named(Arena *arena, Scope *parent, const char *name) {
    Slot **slot = (Slot **)table_slot(arena, &parent->attributes, name);
    if (!*slot) {
        Scope child = {name, joined_path(arena, parent, name), parent, parent->depth + 1};
        *slot = COPY_ARRAY(arena, Slot, &(Slot){COPY_ARRAY(arena, Scope, &child, 1)}, 1);
        parent->child_count++;
    }
    return (*slot)->child;
}

Scope *scope_at(Arena *arena, Scope *root, const char *path) {
    Scope *scope = root;
    for (const char *at = path; *at && scope; at += *at == '.') {
        size_t length = strcspn(at, ".");
        const Slot *known = table_find(&scope->attributes, at, length);
        scope = known ? known->child : child_named(arena, scope, text_copy(arena, at, length));
        at += length;
    }
    return scope;
}

Weight *add_weight(Arena *arena, Scope *owner, const char *name, const Value *value) {
    Slot **slot = (Slot **)table_slot(arena, &owner->attributes, name);
    if (*slot)
        return NULL;
    Weight weight = {name, owner, value, value->is_sparse ? NULL : value->tensor, ""};
    *slot = COPY_ARRAY(arena, Slot, &(Slot){.weight = COPY_ARRAY(arena, Weight, &weight, 1)}, 1);
    owner->weight_count++;
    return (*slot)->weight;
}

const char *free_name(Arena *arena, Scope *scope, const char *stem, bool numbered) {
    if (!numbered && !table_get(&scope->attributes, stem))
        return stem;
    size_t **last = (size_t **)table_slot(arena, &scope->last_numbers, stem);
    *last = *last ? *last : COPY_ARRAY(arena, size_t, &(size_t){!numbered}, 1);
    const char *name;
    do
        name = text(arena, "%s%s%zu", stem, strchr(DIGITS, stem[strlen(stem) - 1]) ? "_" : "", ++**last);
    while (table_get(&scope->attributes, name));
    return name;
}

void use_scope(Arena *arena, Scope *scope) {
    for (; !scope->is_used; scope = scope->parent) {
        scope->is_used = true;
        PUSH(arena, scope->parent->used, (Slot){scope});
    }
}

void use_weight(Arena *arena, Weight *weight) {
    if (weight->is_used)
        return;
    weight->is_used = true;
    PUSH(arena, weight->owner->used, (Slot){.weight = weight});
    use_scope(arena, weight->owner);
    for (Scope *scope = weight->owner; scope; scope = scope->parent)
        scope->holds_state = true;
}

Scope *ancestor_at(Scope *scope, int depth) {
    while (scope->depth > depth)
        scope = scope->parent;
    return scope;
}

Scope *common_ancestor(Scope *a, Scope *b) {
    if (!a || !b)
        return a ? a : b;
    a = ancestor_at(a, b->depth);
    b = ancestor_at(b, a->depth);
    while (a != b) {
        a = a->parent;
        b = b->parent;
    }
    return a;
}

bool lies_within(const Scope *inner, const Scope *outer) {
    return ancestor_at((Scope *)inner, outer->depth) == outer;
}

int64_t list_index(const char *name) {
    size_t length = strspn(name, DIGITS);
    return length && !name[length] && length < 10 && (*name != '0' || length == 1) ? strtol(name, NULL, 10) : -1;
}

bool is_numbered(const Scope *scope) {
    return scope->parent && scope->has_numbered_child && !scope->has_named_child && !scope->weight_count;
}

static bool is_list_method(const char *name) {
    return same_text(name, "append") || same_text(name, "extend") || same_text(name, "insert") ||
           same_text(name, "pop");
}

size_t item_count(const Scope *scope) {
    size_t length = 0, children = 0;
    EACH (slot, scope->used) {
        int64_t index = slot->child ? list_index(slot->child->name) : -1;
        // Only the model itself is a class that can have weights beside its items.
        if (index < 0 && (slot->child || scope->parent || is_list_method(slot->weight->name)))
            return 0;
        children += slot->child != NULL;
        length = index >= (int64_t)length ? (size_t)index + 1 : length;
    }
    return length <= 2 * children + SPARE_GAPS ? length : 0;
}

const char *weight_key(Arena *arena, const Weight *weight) {
    return joined_path(arena, weight->owner, weight->name);
}

bool is_plain_attribute(const char *name) {
    return !has_word(PYTHON_KEYWORDS, name) && !strchr(DIGITS, *name) && !name[strspn(name, WORD_CHARACTERS)];
}

const char *scope_expression(Arena *arena, const Scope *from, const Scope *scope) {
    if (scope == from)
        return "self";
    const char *parent = scope_expression(arena, from, scope->parent);
    return text(arena,
                scope->parent->kind != SCOPE_CLASS ? "%s[%s]"
                : is_plain_attribute(scope->name)  ? "%s.%s"
                                                   : "%s.get_submodule(\"%s\")",
                parent, scope->name);
}

const char *weight_expression(Arena *arena, const Scope *from, const Weight *weight) {
    const char *owner = scope_expression(arena, from, weight->owner);
    return is_plain_attribute(weight->name) ? text(arena, "%s.%s%s", owner, weight->name, weight->view)
                                            : text(arena, "%s.get_%s(\"%s\")%s", owner,
                                                   weight->trains ? "parameter" : "buffer", weight->name, weight->view);
}
