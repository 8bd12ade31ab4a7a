/* Lists for a message that says what a module has, when a flag names something that it lacks. */
#ifndef SPVMEND_LISTING_H
#define SPVMEND_LISTING_H

#include "ir/ir.h"

/* Starts zeroed, and lives in scratch memory. */
typedef struct {
    const char *text;
    uint32_t count;
} Listing;

void add_to_listing(Module *m, Listing *listing, const char *format, ...) PRINTF_LIKE(3, 4);

/* "a, b, c", or "none". A very long list ends in "and 12 more". */
const char *listing_text(Module *m, const Listing *listing);

/* Such a text of each bound variable, as in "0:1 'albedo', 2:0 'lights'", by set and binding. */
const char *list_bindings(Module *m);

#endif
