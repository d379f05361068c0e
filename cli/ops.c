// Choosing the operator versions that `ops` shows.
#include "cli/report/operators.h"
#include "cli/run.h"

typedef struct {
    const char *name, *value; // Without a value, the capability must be true or set.
} Wanted;

typedef struct {
    const char *domain;
    Opsets opsets;
    Traits traits;
    LIST(Wanted) capabilities;
} Filter;

static Names property_names(Arena *arena, Operators all) {
    Names names = {0};
    Table seen = {0};
    EACH (op, all)
        EACH (version, (*op)->versions) {
            cJSON *properties = properties_json(arena, version), *property;
            cJSON_ArrayForEach (property, properties)
                if (table_mark(arena, &seen, property->string, strlen(property->string)))
                    PUSH(arena, names, text(arena, "%s", property->string));
            cJSON_Delete(properties);
        }
    return names;
}

static Filter read_filter(Arena *arena, const Options *options, Operators all, Names domains) {
    Filter filter = {options->domain};
    if (filter.domain)
        choose(arena, "no domain", filter.domain, domains);
    EACH (argument, options->opsets) {
        Opset opset = read_opset(arena, *argument, filter.domain ? filter.domain : ONNX_DOMAIN);
        choose(arena, "no domain", opset.domain, domains);
        PUSH(arena, filter.opsets, opset);
    }
    Names traits = {0};
    for (TraitIndex trait = 0; trait < TRAIT_COUNT; trait++)
        PUSH(arena, traits, trait_name(trait));
    EACH (name, options->traits)
        filter.traits |= TRAIT_BIT(choose(arena, "no trait", *name, traits));
    EACH (argument, options->capabilities) {
        const char *sign = strchr(*argument, '=');
        Wanted wanted = {sign ? text_copy(arena, *argument, (size_t)(sign - *argument)) : *argument,
                         sign ? sign + 1 : NULL};
        choose(arena, "no capability or column", wanted.name, property_names(arena, all));
        PUSH(arena, filter.capabilities, wanted);
    }
    return filter;
}

static bool has_value(Arena *arena, const cJSON *property, const char *value) {
    if (!property || !value)
        return property && !cJSON_IsFalse(property) && !cJSON_IsNull(property);
    const cJSON *item;
    cJSON_ArrayForEach (item, property)
        if (has_value(arena, item, value))
            return true;
    return same_text(property_text(arena, property), value);
}

static bool passes(Arena *arena, const Filter *filter, const OpVersion *version) {
    const Operator *op = version->operator_;
    const Opset *opset = find_opset(filter->opsets, op->domain);
    if ((filter->domain && !same_text(filter->domain, op->domain)) ||
        (filter->opsets.count && (!opset || version_at(op, opset->version) != version)) ||
        (version->row.traits & filter->traits) != filter->traits)
        return false;
    bool matches = true;
    EACH (wanted, filter->capabilities) {
        cJSON *properties = properties_json(arena, version);
        matches &= has_value(arena, cJSON_GetObjectItemCaseSensitive(properties, wanted->name), wanted->value);
        cJSON_Delete(properties);
    }
    return matches;
}

void run_ops(Run *run) {
    Arena *arena = &run->arena;
    Registry *registry = &settings_for(&run->settings, NULL)->registry;
    Operators all = registry_all(registry, arena);
    Filter filter = read_filter(arena, &run->options, all, registry_domains(registry, arena));
    const char *name = run->options.operands.count ? run->options.operands.items[0] : NULL;
    OpVersions shown = {0};
    bool exists = !name;
    EACH (op, all) {
        if (name && !same_text(name, (*op)->name) && !same_text(name, text(arena, "%s.%s", (*op)->domain, (*op)->name)))
            continue;
        exists = true;
        EACH (version, (*op)->versions)
            if (passes(arena, &filter, version))
                PUSH(arena, shown, version);
    }
    if (!exists) {
        const char *meant = registry_nearest(registry, NULL, name);
        usage_error("no operator %s; %s", name,
                    meant ? text(arena, "did you mean %s?", meant) : "'onnxvet ops' lists them");
    }
    report_begin(&run->report);
    EACH (sink, run->report.sinks)
        (is_json(sink) ? write_operators_json
         : name        ? print_operator_details
                       : print_operator_list)(sink, arena, shown);
}
