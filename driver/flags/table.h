/* The flags that name a pass. Parsing, help, pipelines and timing all come from this table. */
#ifndef SPVMEND_FLAGS_TABLE_H
#define SPVMEND_FLAGS_TABLE_H

#include "pass.h"
#include "text/options.h"

/* How much of a module's behaviour a pass keeps, and so what --check holds it to. */
typedef enum {
    PROMISE_ALL,
    PROMISE_WITH_DEFAULTS, /* while specialization constants keep their defaults */
    PROMISE_IN_BOUNDS,     /* while no index is out of bounds */
    PROMISE_BUT_PRINTS,
    PROMISE_NOTHING,
} Promise;

/* One row of the pass table. It has either `run`, `run_with` or engine `features`. */
typedef struct {
    const char *flag; /* with its dashes; NULL ends a group */
    const char *help;
    void (*run)(Module *m);
    void (*run_with)(Module *m, const char *value); /* the value may be NULL if optional */
    uint32_t features;
    Promise promise;
    bool is_option;     /* it runs ahead of all passes, wherever it stands */
    ValueSyntax syntax; /* under VALUE_NONE, `=value` is ignored, as spirv-opt does */
    const char *value_name;
    /* Returns what is wrong with a value, or NULL, before any module is read. */
    const char *(*check_value)(const char *value);
} Pass;

typedef struct {
    const char *title;
    const Pass *passes;
} PassGroup;

/* The pass table, ended by a NULL title. */
extern const PassGroup pass_groups[];
extern const Pass recipe_passes[], interface_passes[], module_passes[], repair_passes[],
    optimize_passes[], loops_passes[], link_passes[];

typedef struct {
    const Pass *pass;
    const char *value;
} PassCall;

const Pass *find_pass(const char *flag, size_t length);

#endif
