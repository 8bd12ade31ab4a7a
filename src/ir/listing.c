#include "ir/listing.h"

#include "ir/decorations.h"
#include "ir/descriptors.h"

enum { MOST_LISTED = 64 };

void add_to_listing(Module *m, Listing *listing, const char *format, ...)
{
    if (++listing->count > MOST_LISTED)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *item = arena_vformat(&m->scratch, format, arguments);
    va_end(arguments);
    listing->text = listing->text ? arena_format(&m->scratch, "%s, %s", listing->text, item) : item;
}

const char *listing_text(Module *m, const Listing *listing)
{
    if (listing->count <= MOST_LISTED)
        return listing->count ? listing->text : "none";
    return arena_format(&m->scratch, "%s and %u more", listing->text, listing->count - MOST_LISTED);
}

const char *list_bindings(Module *m)
{
    BoundVariables bound = find_bound_variables(m);
    Listing listing = {0};
    for (uint32_t i = 0; i < bound.count; i++) {
        const BoundVariable *item = &bound.items[i];
        if (i > 0 && item->set == item[-1].set && item->binding == item[-1].binding)
            continue;
        const char *name = name_of(m, item->variable->id);
        if (name && *name)
            add_to_listing(m, &listing, "%u:%u '%s'", item->set, item->binding, name);
        else
            add_to_listing(m, &listing, "%u:%u", item->set, item->binding);
    }
    return listing_text(m, &listing);
}
