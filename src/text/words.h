/* Reading what a user typed. */
#ifndef SPVMEND_WORDS_H
#define SPVMEND_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads decimal digits, or hex ones after 0x, and moves `*text` past them. False if there are
 * none, or if they pass 32 bits. */
bool take_unsigned(const char **text, uint32_t *number);

/* The same, for a number that is the whole text. */
bool parse_unsigned(const char *text, uint32_t *number);

/* Finds the word that a mistyped one was meant to be. Start it as `{.typed = text}`; anything from
 * an equals sign on is left out. */
typedef struct {
    const char *typed;
    const char *nearest;
    size_t distance;
} Spelling;

void consider_spelling(Spelling *spelling, const char *candidate);

#endif
