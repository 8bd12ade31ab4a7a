#include "validity.h"

Fault fault_of(const char *complaint)
{
    if (!complaint)
        return NO_FAULT;
    const char *rule = strstr(complaint, "VUID-");
    const char *text = rule ? rule : complaint;
    const char *end = text + (rule ? strcspn(rule, "] ") : strlen(text));
    uint32_t hash = 0;
    for (const char *at = text; at < end; at++) {
        bool opens_quote = *at == '\'' && at > text && at[-1] == ' ' && strchr(at + 1, '\'');
        if (opens_quote)
            at = strchr(at + 1, '\'');
        else if (*at == '%')
            at += strcspn(at, " ]") - 1;
        else if (rule || *at < '0' || *at > '9')
            hash = hash_word(hash, (unsigned char)*at);
    }
    return hash | 2;
}

const char *complaint_about(Tools *tools, Arena *arena, const ValidatorOptions *rules, Words module)
{
    const char *text = validate_words(tools, arena, rules, module.items, module.count).text;
    return text ? arena_text(arena, text, strcspn(text, "\n")) : NULL;
}

ValidatorOptions fitting_rules(Tools *tools, Arena *arena, const ValidatorOptions *asked,
                               Words module)
{
    ValidatorOptions rules = *asked;
    rules.relaxed |= RELAX_BEFORE_LEGALIZATION | RELAX_SCALAR_LAYOUT;
    if (complaint_about(tools, arena, &rules, module))
        return rules;

    ValidatorOptions stricter = rules;
    stricter.relaxed &= asked->relaxed | ~(uint32_t)RELAX_BEFORE_LEGALIZATION;
    if (stricter.relaxed != rules.relaxed && !complaint_about(tools, arena, &stricter, module))
        rules = stricter;

    stricter = rules;
    stricter.environment = lowest_vulkan_for(module.items[1]);
    if (!asked->environment && !complaint_about(tools, arena, &stricter, module))
        rules = stricter;

    stricter = rules;
    stricter.relaxed &= asked->relaxed | ~(uint32_t)RELAX_SCALAR_LAYOUT;
    if (stricter.relaxed != rules.relaxed && !complaint_about(tools, arena, &stricter, module))
        rules = stricter;
    return rules;
}

const char *rules_text(Arena *arena, const ValidatorOptions *rules)
{
    const char *text = "";
    if (rules->environment)
        text = arena_format(arena, " --target-env %s", rules->environment->name);
    for (const Relaxation *row = relaxations; row->flag; row++)
        if (rules->relaxed & row->rule)
            text = arena_format(arena, "%s %s", text, row->flag);
    return text;
}
