/* The pieces of JSON. A writer lays out its objects with arena_format, and takes every value from
 * here. All text lives in the arena. */
#ifndef SPVMEND_JSON_H
#define SPVMEND_JSON_H

#include "support/containers.h"

/* With its quotes, or null for NULL. Each byte that is not UTF-8 becomes U+FFFD. */
const char *json_string(Arena *arena, const char *text);
const char *json_bool(bool value);
const char *json_number(Arena *arena, bool is_present, uint64_t value); /* or null */

/* One element of an array, and the key that sorts it. */
typedef struct {
    const char *key, *text;
} JsonItem;

typedef Vec(JsonItem) JsonList;

/* Adds an element that is its own key. */
void json_add(Arena *arena, JsonList *list, const char *text);

/* An array with one element a line, sorted by key and with equal keys listed once. It starts on a
 * line that is indented by `indent`. */
const char *json_list(Arena *arena, JsonList list, int indent);

#endif
