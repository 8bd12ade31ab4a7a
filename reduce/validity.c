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

/* Waives what raw DXC output needs, and no more. Returns false if even that is not enough. */
static bool loosen(Tools *tools, Arena *arena, ValidatorOptions *rules, Words module)
{
    static const uint32_t waivers[] = {0, RELAX_BEFORE_LEGALIZATION, RELAX_SCALAR_LAYOUT,
                                       RELAX_BEFORE_LEGALIZATION | RELAX_SCALAR_LAYOUT};
    uint32_t asked = rules->relaxed;
    for (uint32_t i = 0; i < COUNT_OF(waivers); i++) {
        if (waivers[i] & asked)
            continue;
        rules->relaxed = asked | waivers[i];
        if (!complaint_about(tools, arena, rules, module))
            return true;
    }
    return false;
}

Standard standard_for(Tools *tools, Arena *arena, const ValidatorOptions *asked, Words module)
{
    Standard standard = {.rules = *asked};
    if (!loosen(tools, arena, &standard.rules, module) || asked->environment)
        return standard;
    ValidatorOptions vulkan = standard.rules;
    vulkan.environment = lowest_vulkan_for(module.items[1]);
    if (loosen(tools, arena, &vulkan, module))
        standard.vulkan = vulkan;
    return standard;
}

const char *breach_of(Tools *tools, Arena *arena, const Standard *standard, Words module)
{
    if (standard->vulkan.environment) {
        const char *complaint = complaint_about(tools, arena, &standard->vulkan, module);
        if (complaint || standard->vulkan.relaxed == standard->rules.relaxed)
            return complaint;
    }
    return complaint_about(tools, arena, &standard->rules, module);
}

const char *rules_text(Arena *arena, const ValidatorOptions *rules)
{
    const char *text = "";
    if (rules->environment)
        text = arena_format(arena, " --target-env %s", rules->environment->name);
    for (const Option *row = relaxations; row->name; row++)
        if (rules->relaxed & row->number)
            text = arena_format(arena, "%s %s", text, row->name);
    return text;
}
