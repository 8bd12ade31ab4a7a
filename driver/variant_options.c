/* The flags that pick one variant of a module. */
#include "driver/options.h"

#include "text/words.h"

#include <ctype.h>

/* Splits at the last colon, since a name may hold others. NULL unless both sides have text. */
static const char *split_pair(Parser *parser, const char *pair, const char **second)
{
    const char *colon = strrchr(pair, ':');
    if (!colon || colon == pair || !colon[1])
        return NULL;
    *second = colon + 1;
    return arena_text(parser->arena, pair, (size_t)(colon - pair));
}

static const char *add_value(Parser *parser, void *field, const char *pair)
{
    Options *options = field;
    SpecValue value = {0};
    const char *name = split_pair(parser, pair, &value.text);
    if (!name || pair[strcspn(pair, " \t,")])
        return "expected one ID:VALUE or NAME:VALUE; repeat the flag for more";
    if (!isdigit((unsigned char)*name))
        value.name = name;
    else if (!parse_unsigned(name, &value.id))
        return "the id must be a number that fits 32 bits";
    vec_push(parser->arena, options->spec_values, value);
    options->settings.variant.values = options->spec_values.items;
    options->settings.variant.value_count = options->spec_values.count;
    return NULL;
}

static const char *add_entry_point(Parser *parser, void *field, const char *name)
{
    Options *options = field;
    (void)add_text(parser, &options->entry_points, name);
    options->settings.variant.entry_points = options->entry_points.items;
    options->settings.variant.entry_point_count = options->entry_points.count;
    return NULL;
}

static const char *add_renaming(Parser *parser, void *field, const char *pair)
{
    enum { LONGEST_NAME = 4096 };
    Options *options = field;
    Renaming renaming = {0};
    renaming.old_name = split_pair(parser, pair, &renaming.new_name);
    if (!renaming.old_name || strlen(renaming.new_name) > LONGEST_NAME)
        return "expected OLD:NEW, with a new name of at most 4096 bytes";
    for (uint32_t i = 0; i < options->renamings.count; i++)
        if (strcmp(options->renamings.items[i].old_name, renaming.old_name) == 0)
            return "an earlier flag renames this entry point";
    vec_push(parser->arena, options->renamings, renaming);
    options->settings.variant.renamings = options->renamings.items;
    options->settings.variant.renaming_count = options->renamings.count;
    return NULL;
}

const Option variant_options[] = {
    {"--specialize",
     "bake in the specialization constant with this id or name, ahead of all passes; may repeat",
     TAKES("ID:VALUE", add_value)},
    {"--entry-point", "keep only this entry point and what it uses; may repeat",
     TAKES("NAME", add_entry_point)},
    {"--rename-entry-point", "give an entry point another name; may repeat",
     TAKES("OLD:NEW", add_renaming)},
    {"--keep-interface-names", "let stripping spare the names that reflection reads",
     SWITCH(Options, settings.keeps_interface_names)},
    {0},
};
