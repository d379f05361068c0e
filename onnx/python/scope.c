#include "onnx/python/scope.h"

typedef struct {
    size_t holders, last_suffix;
} Use;

static Use *use_of(Namer *namer, Bytes name) {
    TableEntry *entry = table_entry(namer->arena, &namer->uses, name.data, name.length);
    if (!entry->value)
        entry->value = COPY_ARRAY(namer->arena, Use, &(Use){.last_suffix = 1}, 1);
    return entry->value;
}

// Linters reject these, as they look like digits.
static bool is_ambiguous(Bytes name) {
    return name.length == 1 && strchr("lIO", *name.data);
}

void restart_naming(Namer *namer, Names parameters) {
    namer->uses = (Table){0};
    EACH (parameter, parameters)
        use_of(namer, bytes_of(*parameter))->holders++;
    for (size_t i = 0; i < namer->globals.count; i++)
        use_of(namer, (Bytes){namer->globals.entries[i].length, namer->globals.entries[i].key})->holders++;
}

static const char *held(Namer *namer, Function *function, Bytes name) {
    use_of(namer, name)->holders++;
    PUSH(namer->arena, function->locals, text_copy(namer->arena, name.data, name.length));
    return function->locals.items[function->locals.count - 1];
}

const char *unused_local(Namer *namer, Function *function, Bytes stem) {
    Bytes name = stem;
    while (use_of(namer, name)->holders || is_ambiguous(name))
        name =
            bytes_of(text(namer->arena, "%.*s_%zu", (int)stem.length, stem.data, ++use_of(namer, stem)->last_suffix));
    return held(namer, function, name);
}

const char *shadowing_local(Namer *namer, Function *function, const Binding *scope, Bytes source) {
    bool clashes = is_ambiguous(source);
    for (; scope && !clashes; scope = scope->outer)
        clashes = bytes_are(source, scope->name) && !same_bytes(source, scope->source);
    return clashes ? unused_local(namer, function, source) : held(namer, function, source);
}

void release_locals(Namer *namer, const Function *function) {
    EACH (local, function->locals)
        use_of(namer, bytes_of(*local))->holders--;
}

Binding *with_binding(Namer *namer, Binding *scope, Bytes source, const char *name) {
    Binding binding = {scope, source, name};
    return COPY_ARRAY(namer->arena, Binding, &binding, 1);
}

static void capture(Namer *namer, Function *function, const Binding *variable) {
    while (function->outer != variable->looping)
        function = function->outer;
    EACH (name, function->captured)
        if (*name == variable->name)
            return;
    PUSH(namer->arena, function->captured, variable->name);
}

const char *resolve_in_scope(Namer *namer, Function *function, Binding *scope, Bytes source) {
    while (scope && !same_bytes(scope->source, source))
        scope = scope->outer;
    if (!scope) {
        table_mark(namer->arena, &namer->globals, source.data, source.length);
        return text_copy(namer->arena, source.data, source.length);
    }
    scope->is_read = true;
    if (scope->looping && scope->looping != function)
        capture(namer, function, scope);
    return scope->name;
}
