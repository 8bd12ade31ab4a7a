#include "text/options.h"

#include "text/dxc_options.h"
#include "text/words.h"

#define refuse(parser, ...) runtime_fail((parser)->arena->runtime, FAILURE_INPUT, __VA_ARGS__)

static const char *hint_of(const Parser *parser)
{
    return parser->hint ? arena_format(parser->arena, " (%s)", parser->hint) : "";
}

static void require_value(Parser *parser, bool is_there)
{
    const Option *option = &parser->option;
    if (!is_there)
        refuse(parser, "missing-value", "%s needs a value; write %s%c%s", option->name,
               option->name, strlen(option->name) == 2 ? ' ' : '=', option->value_name);
}

/* A value is refused, so that --flag=false cannot mean yes. */
const char *set_switch(Parser *parser, void *field, const char *value)
{
    (void)parser;
    *(bool *)field = true;
    return value ? "this flag takes no value" : NULL;
}

const char *set_bit(Parser *parser, void *field, const char *value)
{
    *(uint32_t *)field |= parser->option.number;
    return value ? "this flag takes no value" : NULL;
}

const char *set_number(Parser *parser, void *field, const char *value)
{
    (void)parser;
    return parse_unsigned(value, field) ? NULL : "expected a number";
}

const char *set_count(Parser *parser, void *field, const char *value)
{
    uint32_t *count = field, most = parser->option.number;
    require_value(parser, *value);
    if (parse_unsigned(value, count) && *count && *count <= most)
        return NULL;
    return arena_format(parser->arena, "expected a number from 1 to %u", (unsigned)most);
}

const char *set_once(Parser *parser, void *field, const char *value)
{
    const char **text = (const char **)field;
    require_value(parser, *value);
    if (*text)
        refuse(parser, "conflicting-arguments", "%s is given twice; keep one%s",
               parser->option.name, hint_of(parser));
    *text = value;
    return NULL;
}

const char *add_text(Parser *parser, void *field, const char *value)
{
    require_value(parser, *value);
    vec_push(parser->arena, *(Strings *)field, value);
    return NULL;
}

void list_options(const char *group, const Option *table, size_t offset, OptionVisitor *visit,
                  void *user)
{
    for (; table->name; table++) {
        Option option = *table;
        option.group = group;
        option.field += offset;
        visit(user, &option);
    }
}

static bool names_flag(const char *argument, const char *flag)
{
    size_t length = strlen(flag);
    return strncmp(argument, flag, length) == 0 && (!argument[length] || argument[length] == '=');
}

/* spirv-opt takes -O and -Os with two dashes too. */
static const char *usual_spelling(const char *argument)
{
    if (strcmp(argument, "-h") == 0)
        return "--help";
    return argument + (names_flag(argument, "--O") || names_flag(argument, "--Os"));
}

typedef struct {
    const char *argument;
    Option found;
} Lookup;

static void match_option(void *user, const Option *option)
{
    Lookup *lookup = user;
    if (names_flag(lookup->argument, option->name))
        lookup->found = *option;
}

static void consider_option(void *spelling, const Option *option)
{
    consider_spelling(spelling, option->name);
}

static Option find_option(Parser *parser, const char *argument)
{
    Lookup lookup = {.argument = usual_spelling(argument)};
    parser->list(match_option, &lookup);
    if (lookup.found.name)
        return lookup.found;
    Spelling spelling = {.typed = argument};
    parser->list(consider_option, &spelling);
    if (is_dxc_option(argument))
        refuse(parser, "unknown-flag",
               "unknown flag '%.200s'; did you mean '%s'? It is an option of DXC, whose command "
               "line spvmend-dxc takes",
               argument, spelling.nearest);
    refuse(parser, "unknown-flag", "unknown flag '%.200s'; did you mean '%s'?%s", argument,
           spelling.nearest, hint_of(parser));
}

/* Returns whether the flag took `next`, which may be NULL, as its value. */
static bool parse_flag(Parser *parser, const char *argument, const char *next)
{
    Option option = parser->option = find_option(parser, argument);
    const char *equals = strchr(argument, '=');
    bool takes_next = !equals && option.syntax == VALUE_OR_NEXT;
    const char *given = equals ? equals + 1 : takes_next ? next : NULL;
    require_value(parser, given || option.syntax == VALUE_NONE || option.syntax == VALUE_OPTIONAL);

    const char *value = given ? arena_text(parser->arena, given, strlen(given)) : NULL;
    const char *problem = option.set(parser, (char *)parser->target + option.field, value);
    if (problem)
        refuse(parser, "bad-value", "%s=%.200s: %s", option.name, value ? value : "", problem);
    return takes_next;
}

void parse_arguments(Parser *parser, const char *const *arguments, size_t count)
{
    bool flags_ended = false;
    for (size_t i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (parser->operands && (flags_ended || argument[0] != '-' || !argument[1]))
            vec_push(parser->arena, *parser->operands, argument);
        else if (parser->operands && strcmp(argument, "--") == 0)
            flags_ended = true;
        else
            i += parse_flag(parser, argument, i + 1 < count ? arguments[i + 1] : NULL);
    }
}
