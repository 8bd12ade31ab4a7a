#include "console/console.h"

/* The library judges the value. It is joined to its flag, so that the two stay together. */
static const char *keep_for_library(Parser *parser, void *field, const char *value)
{
    const char *name = parser->option.name;
    return add_text(parser, field,
                    value ? arena_format(parser->arena, "%s=%s", name, value) : name);
}

typedef struct {
    size_t field;
    OptionVisitor *visit;
    void *user;
} Listing;

static void list_library_flag(void *user, const spvmend_flag *flag)
{
    const Listing *listing = user;
    listing->visit(listing->user,
                   &(Option){flag->name, flag->help, (ValueSyntax)flag->syntax, flag->value_name,
                             keep_for_library, .field = listing->field, .group = flag->group});
}

void list_library_flags(size_t field, OptionVisitor *visit, void *user)
{
    spvmend_list_flags(list_library_flag, &(Listing){field, visit, user});
}
