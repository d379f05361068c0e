// The "conditions" of a target file.
#include "onnx/config/files.h"
#include "onnx/predicate/mistakes.h"

#define CONDITION_KEYS "of operators except when require otherwise severity at_run meaning help"

static int read_choice(Json at, const char *what, const char *choices) {
    int position = at.item ? json_choose(at, what, json_text(at, ""), words_of(at.file->arena, choices)) : 0;
    return position < 0 ? 0 : position;
}

// ONNX Runtime takes a few operators of its own in the default domain.
static const Operator *operator_named(Arena *arena, Registry *registry, const char *name) {
    const char *dot = strrchr(name, '.');
    if (dot)
        return registry_find(registry, text_copy(arena, name, (size_t)(dot - name)), dot + 1);
    const Operator *op = registry_find(registry, ONNX_DOMAIN, name);
    return op ? op : registry_find(registry, MICROSOFT_DOMAIN, name);
}

// The names that a condition may use.
typedef struct {
    SortedNames listed;
    bool is_open; // So may any other, as one of its operators has no definition.
} Vocabulary;

static Vocabulary vocabulary_of(Arena *arena, Registry *registry, Scope scope, Names operators) {
    Vocabulary names = {0};
    if (scope > OF_CALLS)
        PUSH(arena, names.listed, (SortedName){VALUE_WORD, SORT_VALUE});
    else
        list_node_names(arena, NULL, &names.listed);
    EACH (name, operators) {
        const Operator *op = operator_named(arena, registry, *name);
        names.is_open |= !op;
        list_node_names(arena, op, &names.listed);
    }
    return names;
}

// Without a vocabulary, it is only parsed.
static const Expression *read_expression(Json at, const Vocabulary *names) {
    Arena *arena = at.file->arena;
    const char *source = json_text(at, NULL), *mistake = NULL;
    const Expression *expression = source ? parse_expression(arena, source, &mistake) : NULL;
    if (expression && names)
        mistake = mistake_in(arena, expression, names->listed, names->is_open);
    if (mistake)
        json_mistake(at, "%s", mistake);
    return expression;
}

static Names read_operator_list(Json list, const OperatorNames *names, Scope scope) {
    JsonList items = json_items(list);
    Names operators = {0};
    EACH (item, items)
        PUSH(list.file->arena, operators, json_operator_name(*item, names, false));
    if (list.item && scope != OF_NODES)
        json_mistake(list, "only a condition of nodes names operators");
    if (list.item && !items.count)
        json_mistake(list, "this list is empty; name an operator, or leave the key out");
    return operators;
}

static const Release *first_release_after(Json bound) {
    EACH (release, releases)
        if (!cJSON_IsNull(bound.item) && strverscmp(release_number(release), json_text(bound, "")) > 0)
            return release;
    return NULL;
}

// "releases" has the first and the last in which it holds, such as "1.17"; null stands for the newest.
// If it goes on with another consequence, a third is the last in which it holds at all.
static bool holds_in(Json entry, const Release *release, Restriction *restriction) {
    JsonList bounds = json_items(json_member(entry, "releases"));
    if (bounds.count < 2)
        return true;
    restriction->lifted_in = first_release_after(bounds.items[bounds.count - 1]);
    const Release *end = first_release_after(bounds.items[1]);
    return strverscmp(release_number(release), json_text(bounds.items[0], "")) >= 0 && (!end || release < end);
}

void read_condition(Json entry, const OperatorNames *names, const Release *release, Target *target) {
    Arena *arena = target->arena;
    Restriction it = {0};
    if (release && !holds_in(entry, release, &it))
        return;
    if (names->registry)
        json_expect_keys(entry, release ? CONDITION_KEYS " releases" : CONDITION_KEYS);
    it.scope = (Scope)read_choice(json_member(entry, "of"), "kind of subject",
                                  "nodes calls constants inputs outputs declarations faults");
    Json otherwise = json_member(entry, "otherwise"), require = json_member(entry, "require");
    it.otherwise = (Consequence)read_choice(otherwise, "outcome", "fails wrong fallback");
    it.is_mild = read_choice(json_member(entry, "severity"), "severity", "error warning") && it.otherwise != FALLS_BACK;
    it.at_run = json_bool(json_member(entry, "at_run"), it.otherwise == IS_WRONG);
    if (it.otherwise == FALLS_BACK && (!target->fallback || it.scope != OF_NODES))
        json_mistake(otherwise, "only a node can fall back, and only in a target with \"falls_back_to\"");
    Names operators = read_operator_list(json_member(entry, "operators"), names, it.scope);
    Names exempt = read_operator_list(json_member(entry, "except"), names, it.scope);
    if (operators.count && exempt.count)
        json_mistake(entry, "give \"operators\" or \"except\", not both");
    EACH (name, exempt)
        *table_slot(arena, &it.exempt, *name) = target;
    Vocabulary legal = names->registry ? vocabulary_of(arena, names->registry, it.scope, operators) : (Vocabulary){0};
    it.when = read_expression(json_member(entry, "when"), names->registry ? &legal : NULL);
    it.require = read_expression(it.when || otherwise.item ? require : json_required(entry, "require"),
                                 names->registry ? &legal : NULL);
    it.meaning = json_name(json_member(entry, "meaning"), NULL);
    it.help = json_name(json_member(entry, "help"), NULL);
    const Restriction *restriction = COPY_ARRAY(arena, Restriction, &it, 1);
    EACH (name, operators)
        add_restriction(target, *name, restriction);
    if (!operators.count)
        add_restriction(target, NULL, restriction);
}

void read_conditions(Json list, const OperatorNames *names, const Release *release, Target *target) {
    JsonList entries = json_items(list);
    EACH (entry, entries)
        read_condition(*entry, names, release, target);
}

void read_forbidden_forms(Json top, Target *target) {
    static const struct {
        const char *key, *require;
        Restriction restriction;
    } forms[] = {
        {"functions", NULL, {OF_CALLS, .help = "inline it with 'onnxvet convert --inline-functions'"}},
        {"subgraphs", "not subgraphs > 0", {.meaning = "it has no subgraph"}},
        {"empty_tensors",
         "not any(empty(inputs)) and not any(empty(outputs))",
         {.meaning = "none of its tensors is empty"}},
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        if (json_bool(json_member(top, forms[i].key), true))
            continue;
        Restriction *restriction = COPY_ARRAY(target->arena, Restriction, &forms[i].restriction, 1);
        const char *mistake;
        restriction->require = forms[i].require ? parse_expression(target->arena, forms[i].require, &mistake) : NULL;
        add_restriction(target, NULL, restriction);
    }
}
