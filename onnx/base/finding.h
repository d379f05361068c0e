// What a run has to say about one model.
#pragma once

#include "onnx/base/list.h"
#include "onnx/base/rule.h"

// NULL stands for what does not apply.
typedef struct {
    const char *graph;   // "" for the main graph.
    const char *op_type; // Set if the location is a node.
    const char *node_name;
    size_t node_index;
    uint32_t node_id; // It outlasts a rewrite, as the index does not.
    const char *value;
    const char *module, *module_class, *source; // Where the exporter says that the node came from.
    size_t line, column;                        // In a text file, from 1.
} Location;

typedef struct {
    RuleId rule;
    bool unproven; // The error depends on something that cannot be known, so it is told as a warning.
    const char *message, *help;
    Location location;
    size_t count;  // How often it was found, for a rule that folds.
    bool harmless; // A case of its rule that no known tool minds: it is told as a note.
    bool fixable;  // `convert --fix` repairs it in this model.
    bool known;    // The baseline has it, so it fails nothing.
} Finding;

// Rules that are ignored only at some places.
typedef struct Exemptions {
    bool rules[RULE_COUNT];
    bool (*covers)(const struct Exemptions *, const Finding *);
} Exemptions;

// Ready for use when zeroed. It keeps copies of all text, so it outlives the model.
typedef struct {
    Arena arena;
    LIST(Finding) list;
    size_t totals[SEVERITY_COUNT]; // These count the findings past MAX_FINDINGS too, and not the known ones.
    size_t known_count;
    size_t limit; // In place of MAX_FINDINGS, unless it is 0.
    const Exemptions *exemptions;
    size_t folded_into[RULE_COUNT];
    const bool *ignored;    // By rule, or NULL.
    bool keeps_errors;      // Errors are kept even if their rule is ignored.
    bool has_fault;         // An error was found, if only an ignored one.
    size_t fixable_omitted; // Of the errors past MAX_FINDINGS.
} Findings;

Severity finding_severity(const Finding *finding);
// True if such a finding is ignored, folded or past the limit. It is then dealt with, and needs no text.
bool findings_absorb(Findings *findings, RuleId rule, bool unproven);
// Whether a rule is ignored at some places, and whether a finding is at one of them.
bool findings_ask_place(const Findings *findings, RuleId rule);
bool findings_exempt(const Findings *findings, const Finding *finding);
void findings_add(Findings *findings, Finding finding);
// Puts a finding first, as the cause of many others.
void findings_add_first(Findings *findings, Finding finding);
// Marks one of the list's findings as known, and takes it out of the totals.
void findings_mark_known(Findings *findings, Finding *finding);
size_t findings_omitted(const Findings *findings);
// Drops the findings of the rules that `others` has none of.
void findings_keep_rules_of(Findings *findings, const Findings *others);
// Calls `keeps` on each finding, and drops those that it turns down, along with all past MAX_FINDINGS.
void findings_filter(Findings *findings, bool (*keeps)(const Finding *, const void *), const void *context);
void findings_free(Findings *findings);

static inline bool has_errors(const Findings *findings) {
    return findings->totals[SEVERITY_ERROR] > 0;
}
