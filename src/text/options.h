/* The option parser of the library and of every program. A flag is one row of a table, which
 * parsing, help and the guess at a mistyped flag all read:
 *
 *     static const Option options[] = {
 *         {"-o", "write it here", TAKES("FILE", set_once), FIELD(Request, output)},
 *         {"--quiet", "say nothing", SWITCH(Request, is_quiet)},
 *         {0},
 *     };
 */
#ifndef SPVMEND_TEXT_OPTIONS_H
#define SPVMEND_TEXT_OPTIONS_H

#include "support/containers.h"

typedef Vec(const char *) Strings;

typedef enum {
    VALUE_NONE,     /* --flag */
    VALUE_OPTIONAL, /* --flag or --flag=value */
    VALUE_REQUIRED, /* --flag=value */
    VALUE_OR_NEXT,  /* --flag=value or --flag value */
} ValueSyntax;

typedef struct Parser Parser;

/* Carries out a flag, and returns what is wrong with its value, or NULL. The value lives in the
 * parser's arena. It is NULL if none was given, which the syntax must allow. */
typedef const char *Setter(Parser *parser, void *field, const char *value);

typedef struct {
    const char *name; /* with its dashes; NULL ends a table */
    const char *help; /* a sentence, without its capital and its full stop */
    ValueSyntax syntax;
    const char *value_name;
    Setter *set;
    size_t field;      /* the offset, in the parser's target, of what `set` gets */
    uint32_t number;   /* for the setter: a limit, a bit or a kind */
    const char *group; /* the heading in the help, which list_options fills in */
} Option;

#define FIELD(Type, member) .field = offsetof(Type, member)
#define SWITCH(Type, member) .set = set_switch, FIELD(Type, member)
#define TAKES(name, setter) .syntax = VALUE_OR_NEXT, .value_name = (name), .set = (setter)

Setter set_switch; /* a bool */
Setter set_bit;    /* the bit `number` of a uint32_t */
Setter set_number; /* a uint32_t */
Setter set_count;  /* a uint32_t from 1 to `number` */
Setter set_once;   /* a string that is not empty, from a flag that may not repeat */
Setter add_text;   /* one more of Strings, not empty */

/* A program lists its flags with one call of list_options for each table. `offset` is added to the
 * fields, so that programs can share a table for a struct that each keeps in another place. */
typedef void OptionVisitor(void *user, const Option *option);
typedef void OptionLister(OptionVisitor *visit, void *user);
void list_options(const char *group, const Option *table, size_t offset, OptionVisitor *visit,
                  void *user);

struct Parser {
    Arena *arena;
    OptionLister *list;
    void *target;
    Strings *operands; /* gets what is no flag, and all after `--`; NULL if all must be flags */
    const char *hint;  /* ends the message for an unknown or repeated flag; may be NULL */
    Option option;     /* the one that is being set */
};

/* A mistake fails the run, with `unknown-flag`, `missing-value`, `bad-value` or
 * `conflicting-arguments`. `-h` means `--help`. */
void parse_arguments(Parser *parser, const char *const *arguments, size_t count);

#endif
