/* What a pass is, and all of the IR that one needs. docs/adding-a-pass.md has the rules. */
#ifndef SPVMEND_PASS_H
#define SPVMEND_PASS_H

#include "ir/binary.h"
#include "ir/cfg_edit.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/descriptors.h"
#include "ir/diagnostics.h"
#include "ir/effects.h"
#include "ir/location.h"
#include "ir/operands.h"
#include "ir/pointers.h"
#include "ir/structs.h"
#include "ir/type_walks.h"
#include "ir/types.h"

typedef enum {
    VALUE_NONE,     /* `=value` is ignored, as spirv-opt does */
    VALUE_OPTIONAL, /* --flag or --flag=value */
    VALUE_REQUIRED, /* --flag=value */
    VALUE_OR_NEXT,  /* --flag=value or --flag value */
} ValueSyntax;

/* One row of the pass table. It has either `run`, `run_with` or engine `features`. */
typedef struct {
    const char *flag; /* with its dashes; NULL ends a group */
    const char *help;
    void (*run)(Module *m);
    void (*run_with)(Module *m, const char *value); /* the value may be NULL if optional */
    uint32_t features;
    bool is_option; /* it runs ahead of all passes, wherever it stands */
    ValueSyntax syntax;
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

typedef struct {
    const Pass *pass;
    const char *value;
} PassCall;

const Pass *find_pass(const char *flag, size_t length);

/* Whether the pipeline legalizes, so that its output must be validated strictly. */
bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count);

/* Runs the passes in order. Settings.heap.native adds legalization if it is not listed. */
void run_pipeline(Module *m, const PassCall *calls, uint32_t count);

void observe_begin(Module *m, const char *name);
void observe_end(Module *m, const char *name);

/* Runs a statement as a named step of --time-report. */
#define TIMED(m, name, statement) (observe_begin(m, name), (statement), observe_end(m, name))

/* Runs one part of a pass under the module's observer, and rewinds the scratch arena. */
void run_step(Module *m, const char *name, void (*step)(Module *m));

#endif
