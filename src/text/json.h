/* The pieces of the heap report's JSON. All text lives in the module's scratch arena. */
#ifndef SPVMEND_HEAP_JSON_H
#define SPVMEND_HEAP_JSON_H

#include "pass.h"

/* One element of a JSON array. Lists are sorted by key, and equal keys are listed once. */
typedef struct {
    const char *key, *text;
} Item;

typedef Vec(Item) List;

const char *json_bool(bool value);
const char *json_number(Module *m, bool is_present, uint64_t value); /* or null */
const char *json_text(Module *m, const char *text);                  /* null for NULL */

/* With one element a line, for an array that starts on a line indented by `indent`. */
const char *json_list(Module *m, List list, int indent);

/* Adds an element that is its own key. */
void add_item(Module *m, List *list, const char *text);

#endif
