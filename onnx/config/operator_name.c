#include "onnx/config/files.h"

OperatorNames known_operator_names(Arena *arena, Registry *registry) {
    OperatorNames names = {registry};
    Operators all = registry_all(registry, arena);
    EACH (op, all) {
        PUSH(arena, names.known, qualified_name(arena, (*op)->domain, (*op)->name));
        if ((*op)->versions.items[0].signature->alias)
            PUSH(arena, names.known, (*op)->name);
    }
    return names;
}

// A custom operator need not be known, but then it has a domain, without which no node could ever match it.
const char *json_operator_name(Json at, const OperatorNames *names, bool custom) {
    const char *name = json_name(at, ""), *dot = strrchr(name, '.'), *meant = NULL;
    if (!names->registry || (custom && dot && !strchr(name, ':') && !starts_with(name, ONNX_DOMAIN ".")))
        return name;
    const char *ending = text(at.file->arena, ".%s", dot ? dot + 1 : name);
    EACH (each, names->known) {
        if (same_text(*each, name))
            return name;
        if (same_text(*each, ending + 1) || (!meant && ends_with(*each, ending)))
            meant = *each;
    }
    meant = meant || custom ? meant : nearest_name(name, names->known);
    json_mistake(at, "there is no operator \"%s\"; %s", name,
                 meant ? text(at.file->arena, "did you mean \"%s\"?", meant)
                       : "one of your own goes under \"custom_operators\", as DOMAIN.NAME");
    return name;
}
