#include "onnx/registry/registry.h"

static const int64_t onnx_first_opsets[] = {1, 9, 10, 11, 12, 15, 19, 21, 23, 24, 25};
static const int64_t ml_first_opsets[] = {1, 2, 2, 2, 3, 3, 4, 5};

static const Domain domains[] = {
    {ONNX_DOMAIN, 27, .first_opsets = {onnx_first_opsets, COUNT(onnx_first_opsets)}},
    {ML_DOMAIN, 5, .first_opsets = {ml_first_opsets, COUNT(ml_first_opsets)}},
    {"ai.onnx.preview", 1},
    {"ai.onnx.preview.training", 1},
    {MICROSOFT_DOMAIN, 1, .open = true},
};

// Stands in the tables for a name that was sought and not found.
static Operator missing;

const Domain *builtin_domain(const char *name) {
    for (size_t i = 0; i < COUNT(domains); i++)
        if (same_text(domains[i].name, name))
            return &domains[i];
    return NULL;
}

int ir_version_for_opset(Opset opset) {
    const Domain *domain = builtin_domain(opset.domain);
    size_t later = 1;
    while (domain && later < domain->first_opsets.count && domain->first_opsets.items[later] <= opset.version)
        later++;
    return OLDEST_IR_VERSION + (int)later - 1;
}

static int compare_names(const Signature *signature, const char *domain, const char *name) {
    int order = strcmp(signature->domain, domain);
    return order ? order : strcmp(signature->name, name);
}

static size_t first_signature(const char *domain, const char *name) {
    size_t low = 0, high = builtin_signature_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_names(&builtin_signatures[middle], domain, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void inherit(OpVersion *version, const OpDef *later) {
#define COLUMN(type, name, span)                                                                                       \
    if (later->name && ((span) == ONWARD || later->since == version->signature->since))                                \
        version->row.name = later->name;
#include "onnx/registry/columns.def"
#undef COLUMN
}

typedef struct IndexedRow {
    const OpDef *row;
    const char *domain;
    struct IndexedRow *next;
} IndexedRow;

// Chains the rows of each name, in the order in which they are written.
static void index_rows(Registry *registry) {
    EACH (family, registry->families)
        EACH (row, (*family)->rows) {
            IndexedRow **link = (IndexedRow **)table_slot(&registry->arena, &registry->rows, row->name);
            while (*link)
                link = &(*link)->next;
            *link = NEW(&registry->arena, IndexedRow);
            **link = (IndexedRow){row, row->domain ? row->domain : (*family)->domain};
        }
}

static void apply_rows(Registry *registry, Operator *op) {
    if (!registry->rows.count)
        index_rows(registry);
    for (const IndexedRow *it = table_get(&registry->rows, op->name); it; it = it->next)
        EACH (version, op->versions)
            if (version->signature->since >= it->row->since && same_text(it->domain, op->domain))
                inherit(version, it->row);
}

static Operator *assemble(Registry *registry, const char *domain, const char *name) {
    const Signature *signature = builtin_signatures + first_signature(domain, name);
    const Signature *end = builtin_signatures + builtin_signature_count;
    if (signature == end || compare_names(signature, domain, name) != 0)
        return &missing;
    Operator *op = NEW(&registry->arena, Operator);
    *op = (Operator){.domain = signature->domain, .name = signature->name};
    for (; signature < end && compare_names(signature, domain, name) == 0; signature++)
        PUSH(&registry->arena, op->versions, (OpVersion){op, signature, {.name = op->name, .domain = op->domain}});
    apply_rows(registry, op);
    EACH (version, op->versions)
        derive_properties(version);
    return op;
}

static TableEntry *operator_entry(Registry *registry, const char *domain, const char *name) {
    TableEntry *operators = table_entry_copying(&registry->arena, &registry->domains, domain, strlen(domain));
    if (!operators->value)
        operators->value = NEW(&registry->arena, Table);
    return table_entry_copying(&registry->arena, operators->value, name, strlen(name));
}

Operator *registry_find(Registry *registry, const char *domain, const char *name) {
    TableEntry *entry = operator_entry(registry, domain, name);
    if (!entry->value)
        entry->value = assemble(registry, domain, name);
    return entry->value == &missing ? NULL : entry->value;
}

const OpVersion *registry_resolve(Registry *registry, const char *domain, const char *name, int64_t opset) {
    const Operator *op = registry_find(registry, domain, name);
    const OpVersion *version = op ? version_at(op, opset) : NULL;
    if (version || !same_text(domain, ONNX_DOMAIN))
        return version;
    op = registry_find(registry, MICROSOFT_DOMAIN, name);
    return op && op->versions.items[0].signature->alias ? op->versions.items : NULL;
}

OpVersion *registry_define(Registry *registry, const Signature *signature) {
    Operator *op = registry_find(registry, signature->domain, signature->name);
    if (!op) {
        op = operator_entry(registry, signature->domain, signature->name)->value = NEW(&registry->arena, Operator);
        *op = (Operator){.domain = signature->domain, .name = signature->name};
        PUSH(&registry->arena, registry->added, op);
    }
    const OpVersion *before = version_at(op, signature->since);
    bool replaces = before && before->signature->since == signature->since;
    size_t position = before ? (size_t)(before - op->versions.items) + !replaces : 0;
    if (!replaces) {
        PUSH(&registry->arena, op->versions, (OpVersion){0});
        OpVersion *at = &op->versions.items[position];
        memmove(at + 1, at, (op->versions.count - 1 - position) * sizeof *at);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it holds the version replaced, or the one just pushed.
    op->versions.items[position] =
        (OpVersion){op, signature, {.name = op->name, .domain = op->domain}, .from_user = true};
    return &op->versions.items[position];
}

Operators registry_all(Registry *registry, Arena *arena) {
    Operators all = {0};
    for (size_t i = 0; i < builtin_signature_count; i++) {
        const Signature *signature = &builtin_signatures[i];
        if (i == 0 || compare_names(signature - 1, signature->domain, signature->name) != 0)
            PUSH(arena, all, registry_find(registry, signature->domain, signature->name));
    }
    EACH (op, registry->added)
        PUSH(arena, all, *op);
    return all;
}

Names registry_domains(Registry *registry, Arena *arena) {
    Names domains = {0};
    Table seen = {0};
    Operators all = registry_all(registry, arena);
    EACH (op, all)
        if (table_mark(arena, &seen, (*op)->domain, strlen((*op)->domain)))
            PUSH(arena, domains, (*op)->domain);
    return domains;
}

const char *registry_nearest(Registry *registry, const char *domain, const char *name) {
    Nearest nearest = {.wanted = name};
    Arena scratch = {0};
    Operators all = registry_all(registry, &scratch);
    EACH (op, all)
        if (!domain || same_text((*op)->domain, domain))
            nearest_offer(&nearest, (*op)->name);
    arena_free(&scratch);
    return nearest.best;
}

void registry_free(Registry *registry) {
    arena_free(&registry->arena);
}
