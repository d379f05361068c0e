// Pairs a model's findings with those of its baseline, in rounds that ask for less and less.
#include "onnx/base/table.h"
#include "onnx/config/baseline.h"
#include "onnx/config/renumbering.h"

typedef struct {
    Numbering kept;
    bool reworded; // The messages need only agree in their facts.
    bool milder;   // The finding may be less severe than it was.
    bool anywhere; // The earlier finding stood for several, and another of them may now be the example.
} Round;

static const Round rounds[] = {
    {ALL_NUMBERS},
    {NO_INDICES},
    {NO_COUNTERS},
    {NO_INDICES, .reworded = true},
    {NO_COUNTERS, .reworded = true},
    {NO_COUNTERS, .reworded = true, .milder = true},
    {NO_COUNTERS, .reworded = true, .milder = true, .anywhere = true},
};

// What tells two findings of one rule apart.
typedef enum {
    BY_PLACE,
    BY_PLACE_ALONE, // Its message has numbers of the whole model.
    BY_OPERATOR,    // It is told once for an operator, at whichever node comes first.
    BY_GRAPH,       // It is told once for a graph, with an example and numbers that any edit changes.
} Identity;

static const Identity identities[RULE_COUNT] = {
    [RULE_TARGET_FALLBACK] = BY_PLACE_ALONE, [RULE_OPERATOR_UNJUDGED] = BY_OPERATOR, [RULE_GRAPH_UNSORTED] = BY_GRAPH,
    [RULE_OPSET_MISSTATED] = BY_GRAPH,       [RULE_MODEL_IR_TOO_OLD] = BY_GRAPH,     [RULE_LINT_LEAKED_PATH] = BY_GRAPH,
};

// A finding of either side.
typedef struct Entry {
    KnownFinding it;
    Statement statement;
    Names general;
    bool has_general;
    struct Entry *partner;
    struct Entry *next; // With the same key, in this round.
} Entry;

typedef LIST(Entry) Entries;

static const char *legal(Arena *arena, const char *string) {
    return string ? valid_utf8(arena, string) : NULL;
}

// As the report would have it, which holds only UTF-8.
static KnownFinding as_reported(Arena *arena, const Finding *finding) {
    const Location *at = &finding->location;
    return (KnownFinding){finding->rule,
                          finding_severity(finding),
                          legal(arena, finding->message),
                          {legal(arena, at->graph), legal(arena, at->op_type), legal(arena, at->node_name),
                           at->op_type ? at->node_index : 0, .value = legal(arena, at->value),
                           .module = legal(arena, at->module)},
                          finding->count};
}

static void end_field(Buffer *key) {
    append_bytes(key, "", 1);
}

static Buffer key_of(Arena *arena, const KnownFinding *it, Round round) {
    const Location *at = &it->location;
    Identity identity = identities[it->rule];
    Buffer key = {.arena = arena};
    append(&key, "%d %d %zu ", it->rule, round.milder ? 0 : it->severity, round.kept ? 0 : at->node_index);
    // A model has one finding of a rule that folds, whose example may be any of those that it stands for.
    if (rules[it->rule].folds)
        return key;
    append_name(&key, identity == BY_GRAPH ? NULL : at->op_type, ALL_NUMBERS);
    end_field(&key);
    if (round.anywhere)
        return key;
    append_name(&key, identity == BY_OPERATOR ? NULL : at->graph, round.kept);
    end_field(&key);
    if (identity == BY_GRAPH)
        return key;
    append_name(&key, identity == BY_OPERATOR ? NULL : at->node_name, round.kept);
    end_field(&key);
    append_name(&key, at->value, round.kept);
    end_field(&key);
    if (round.reworded)
        return key;
    append_name(&key, identity == BY_OPERATOR ? NULL : at->module, ALL_NUMBERS);
    end_field(&key);
    append_message(&key, it->message, round.kept);
    return key;
}

static Statement statement(Arena *arena, Entry *entry) {
    if (!entry->statement.text)
        entry->statement = statement_of(arena, entry->it.message);
    return entry->statement;
}

// Those of a message's facts that are not its example's own names and shapes.
static Names general_facts(Arena *arena, Entry *entry) {
    if (entry->has_general)
        return entry->general;
    Names all = statement(arena, entry).facts;
    EACH (fact, all)
        if (!strchr("'[", **fact))
            PUSH(arena, entry->general, *fact);
    entry->has_general = true;
    return entry->general;
}

// Where names are mere counters, the module tells the layer. One that was stripped with the metadata tells nothing.
static bool may_be_one_node(const Location *a, const Location *b) {
    bool is_scoped = a->node_name && strchr(a->node_name, '/');
    return is_scoped || !a->module || !b->module || same_text(a->module, b->module);
}

// What two entries with one key must meet besides.
static bool are_alike(Arena *arena, Entry *earlier, Entry *now, Round round) {
    RuleId rule = now->it.rule;
    if (earlier->it.severity > now->it.severity)
        return false;
    bool minds_words = identities[rule] != BY_PLACE_ALONE;
    if (round.anywhere)
        return earlier->it.count > 1 &&
               (!minds_words || facts_agree(general_facts(arena, earlier), general_facts(arena, now)));
    if (identities[rule] == BY_GRAPH || (rules[rule].folds ? earlier->it.count > 1 : !round.reworded))
        return true;
    return (rules[rule].folds || may_be_one_node(&earlier->it.location, &now->it.location)) &&
           (!minds_words || statements_agree(statement(arena, earlier), statement(arena, now)));
}

static void play_round(Arena *arena, Entries earlier, Entries current, Round round) {
    Arena keys = {0};
    Table by_key = {0};
    for (size_t i = earlier.count; i-- > 0;) {
        Entry *entry = &earlier.items[i];
        if (entry->partner)
            continue;
        Buffer key = key_of(&keys, &entry->it, round);
        TableEntry *slot = table_entry(&keys, &by_key, key.data, key.length);
        entry->next = slot->value;
        slot->value = entry;
    }
    EACH (now, current) {
        if (now->partner || !by_key.count)
            continue;
        Buffer key = key_of(&keys, &now->it, round);
        TableEntry *slot = table_entry(&keys, &by_key, key.data, key.length);
        Entry head = {.next = slot->value}, *before = &head;
        for (int tried = 0; before->next && tried < MAX_MATCH_CANDIDATES; tried++, before = before->next)
            if (are_alike(arena, before->next, now, round)) {
                now->partner = before->next;
                now->partner->partner = now;
                before->next = now->partner->next;
                break;
            }
        slot->value = head.next;
    }
    arena_free(&keys);
}

static bool is_covered(const Entry *now, const Findings *findings) {
    RuleId rule = now->it.rule;
    return now->partner && !rules[rule].always_told &&
           !(findings->keeps_errors && now->it.severity == SEVERITY_ERROR) &&
           (now->it.count <= now->partner->it.count || identities[rule] == BY_GRAPH);
}

// Its example may be an old one, so a finding that has only grown says why it is new.
static void tell_growth(Findings *findings, Finding *finding, const Entry *earlier) {
    if (earlier && finding->count > earlier->it.count)
        finding->help = text(&findings->arena, "the baseline has only %zu of these %zu%s%s", earlier->it.count,
                             finding->count, finding->help ? "; " : "", finding->help ? finding->help : "");
}

size_t mark_known(const KnownModel *model, Findings *findings) {
    Arena arena = {0};
    Entries earlier = {0}, current = {0};
    EACH (finding, model->findings)
        PUSH(&arena, earlier, (Entry){*finding});
    EACH (finding, findings->list)
        PUSH(&arena, current, (Entry){as_reported(&arena, finding)});
    for (size_t i = 0; i < COUNT(rounds); i++)
        play_round(&arena, earlier, current, rounds[i]);
    size_t gone = model->foreign;
    // What this run does not look for may still be there.
    EACH (entry, earlier)
        gone += !entry->partner && !(findings->ignored && findings->ignored[entry->it.rule]);
    for (size_t i = 0; i < current.count; i++) {
        if (is_covered(&current.items[i], findings))
            findings_mark_known(findings, &findings->list.items[i]);
        else
            tell_growth(findings, &findings->list.items[i], current.items[i].partner);
    }
    arena_free(&arena);
    return gone;
}
