#include "cli/selectors.h"

#include "cli/usage.h"

// "shape" and "shape/" are the same.
static bool selects(const char *selector, const char *rule) {
    size_t length = strlen(selector);
    return length && starts_with(rule, selector) &&
           (!rule[length] || rule[length] == '/' || selector[length - 1] == '/');
}

static Names selectors(Arena *arena) {
    Names names = {0};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        int length = (int)strcspn(rules[rule].name, "/");
        PUSH(arena, names, rules[rule].name);
        PUSH(arena, names, text(arena, "%.*s", length, rules[rule].name));
        PUSH(arena, names, text(arena, "%.*s/", length, rules[rule].name));
    }
    return names;
}

// NULL if it is a selector.
static const char *selector_mistake(Arena *arena, const char *word) {
    Names names = selectors(arena), meant = {0};
    EACH (name, names) {
        if (same_text(*name, word))
            return NULL;
        if (*word && ends_with(*name, text(arena, "/%s", word)))
            PUSH(arena, meant, *name);
    }
    const char *guess = meant.count ? joined(arena, meant, " or ") : nearest_name(word, names);
    return text(arena, "no rule '%s'; %s", word,
                guess ? text(arena, "did you mean %s?", guess) : "'onnxvet explain' lists them");
}

Names read_selectors(Json list) {
    JsonList items = json_items(list);
    EACH (item, items) {
        const char *mistake = selector_mistake(list.file->arena, json_text(*item, ""));
        if (mistake)
            json_mistake(*item, "there is %s", mistake);
    }
    return json_texts(list);
}

void add_flag_selectors(Arena *arena, Names arguments, Names *names) {
    EACH (argument, arguments)
        for (const char *rest = *argument; *rest; rest += strspn(rest, ", ")) {
            const char *name = text_copy(arena, rest, strcspn(rest, ", ")), *mistake = selector_mistake(arena, name);
            if (mistake)
                usage_error("%s", mistake);
            PUSH(arena, *names, name);
            rest += strlen(name);
        }
}

// The longest selector that fits a rule decides. In a tie, ignoring wins.
static size_t best_fit(Names names, const char *rule) {
    size_t longest = 0;
    EACH (name, names) {
        size_t length = strlen(*name) - ends_with(*name, "/");
        longest = selects(*name, rule) && length > longest ? length : longest;
    }
    return longest;
}

// A list of the checks to make says nothing of comparing, and must not open that gate unless it names it.
static bool is_left_out(Names select, const char *rule) {
    bool is_narrowed = !starts_with(rule, "compare/");
    EACH (name, select)
        is_narrowed |= starts_with(*name, "compare");
    return select.count && is_narrowed && !best_fit(select, rule);
}

void choose_rules(Names select, Names ignore, bool *ignored) {
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        const char *name = rules[rule].name;
        size_t dropped = best_fit(ignore, name);
        ignored[rule] =
            !rules[rule].always_told && (dropped ? dropped >= best_fit(select, name) : is_left_out(select, name));
    }
}
