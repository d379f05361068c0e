#include "cli/run.h"

static const char *example(Arena *arena, const char *model, const char *words) {
    return !model ? words : text(arena, "%s%s", *model == '<' ? "" : EXAMPLE_HEADER, model);
}

static void print_example(Sink *sink, Arena *arena, const char *title, const char *model, const char *words) {
    line(sink, "%s", "");
    styled_line(sink, BOLD, "%s", title);
    for (const char *rest = example(arena, model, words); *rest; rest += *rest == '\n') {
        int length = (int)strcspn(rest, "\n");
        line(sink, "  %.*s", length, rest);
        rest += length;
    }
}

static void print_rule(Sink *sink, Arena *arena, const Rule *rule) {
    styled_line(sink, BOLD, "%s (%s)", rule->name, severity_name(rule->severity));
    paragraph(sink, 0, rule->why);
    print_example(sink, arena, rule->command ? text(arena, "Bad, for 'onnxvet %s':", rule->command) : "Bad:", rule->bad,
                  rule->bad_case);
    print_example(sink, arena, "Good:", rule->good, rule->good_case);
    if (!rule->repair)
        return;
    line(sink, "%s", "");
    styled_line(sink, BOLD, "Repair, by 'onnxvet convert --fix':");
    paragraph(sink, 2, rule->repair);
}

static cJSON *rule_json(Arena *arena, const Rule *rule) {
    cJSON *object = cJSON_CreateObject();
    add_string(object, "name", rule->name);
    add_string(object, "severity", severity_name(rule->severity));
    add_string(object, "why", rule->why);
    add_string(object, "repair", rule->repair);
    add_string(object, "bad", example(arena, rule->bad, rule->bad_case));
    add_string(object, "good", example(arena, rule->good, rule->good_case));
    if (rule->bad)
        add_string(object, "command", rule->command ? rule->command : "check");
    return object;
}

void run_explain(Run *run) {
    Arena *arena = &run->arena;
    const char *wanted = run->options.operands.count ? run->options.operands.items[0] : "";
    const Rule *named = rule_named(wanted);
    LIST(const Rule *) shown = {0};
    Nearest nearest = {.wanted = wanted};
    for (const Rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
        if (named ? rule == named : starts_with(rule->name, wanted))
            PUSH(arena, shown, rule);
        nearest_offer(&nearest, rule->name);
        if (same_text(strchr(rule->name, '/') + 1, wanted))
            nearest = (Nearest){.wanted = rule->name, .best = rule->name};
    }
    if (!shown.count)
        usage_error("no rule '%s'; %s", wanted,
                    nearest.best ? text(arena, "did you mean %s?", nearest.best) : "'onnxvet explain' lists them");
    report_begin(&run->report);
    EACH (sink, run->report.sinks) {
        Grid grid = {.arena = arena, .columns = 3};
        if (is_json(sink))
            json_open(sink, "rules", '[');
        EACH (rule, shown) {
            if (is_json(sink))
                json_put(sink, NULL, rule_json(arena, *rule));
            else if (shown.count == 1)
                print_rule(sink, arena, *rule);
            else
                ROW(&grid, (*rule)->name, severity_name((*rule)->severity), (*rule)->repair ? "fixable" : "");
        }
        if (is_json(sink))
            json_close(sink);
        print_grid(sink, 0, &grid);
    }
}
