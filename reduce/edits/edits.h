/* The ways to make a module smaller. An edit lists the sites where it applies, always in the
 * same order, and is then applied to a run of them, first to last. An earlier site may have
 * taken a later one away.
 *
 * An edit may remove a definition that still has users: mend_uses sees to those. None may call
 * the optimizer, which may be what is at fault. */
#ifndef SPVMEND_REDUCE_EDITS_H
#define SPVMEND_REDUCE_EDITS_H

#include "ir/cfg_edit.h"
#include "keys.h"
#include "listing.h"
#include "text/options.h"

typedef struct {
    Inst *inst; /* NULL in a listing */
    uint32_t index;
    Key key; /* by which it is known again after other sites have gone */
} Site;

/* One try at a smaller module. */
typedef struct {
    Module *m;        /* empty for an edit of the listing */
    Listing *listing; /* NULL for an edit of the IR */
    Arena *arena;
    Id only_function; /* 0 for all */
    bool keeps_names, keeps_interface;
    Vec(Site) sites;

    Map chosen;   /* see choose_part */
    Map notes;    /* for the edit's own use */
    Map reshaped; /* the functions whose branches changed */
    bool *is_nullable;
    uint32_t first_new_id;
    bool reuse_values; /* mend with an earlier value rather than with a constant */
} Attempt;

/* How sure an edit is to keep a module valid. */
typedef enum {
    RISK_NONE,
    RISK_SLIGHT, /* rare modules break, and the validator catches those */
    RISK_GUESS,  /* only the validator can tell */
} Risk;

enum {
    EDIT_LISTING = 1,       /* works on the words as they stand, and not on the IR */
    EDIT_LOCAL = 2,         /* can keep to one function */
    EDIT_ONE_WAY = 4,       /* need not shrink the module, as it never brings a site back */
    EDIT_DESPERATE = 8,     /* a guess worth making even without the validator */
    EDIT_CHECKED_LATE = 16, /* in an invalid module, the validator stops before it could object */
};

typedef struct {
    const char *name;
    void (*find)(Attempt *a);
    void (*apply)(Attempt *a, Site site);
    void (*finish)(Attempt *a); /* may be NULL */
    Risk risk;
    uint32_t traits;
} Edit;

/* functions.c */
extern const Edit remove_entry_points_edit, remove_uncalled_functions_edit, remove_functions_edit,
    remove_parameters_edit, remove_results_edit, inline_calls_edit, promote_functions_edit;

/* branches.c */
extern const Edit skip_constructs_edit, take_busy_branches_edit, take_idle_branches_edit,
    remove_cases_edit, remove_back_edges_edit, remove_unreachable_blocks_edit, join_blocks_edit;

/* values.c */
extern const Edit remove_dead_code_edit, remove_instructions_edit, reuse_values_edit, use_ones_edit,
    forward_operands_edit, forward_stores_edit, remove_optional_operands_edit;

/* globals.c */
extern const Edit remove_unused_globals_edit, remove_variables_edit, narrow_variables_edit,
    zero_constants_edit, merge_constants_edit, merge_integer_types_edit, merge_places_edit,
    compact_ids_edit;

/* members.c */
extern const Edit remove_members_edit, remove_arrays_edit;

/* declarations.c */
extern const Edit strip_debug_edit, remove_debug_edit, remove_imports_edit, remove_reflection_edit,
    remove_decorations_edit, remove_modes_edit, remove_capabilities_edit, remove_extensions_edit;

/* sources.c */
extern const Edit remove_source_text_edit, remove_source_lines_edit;

/* verbatim.c */
extern const Edit rewrite_module_edit, cut_functions_edit, cut_constructs_edit,
    cut_instructions_edit, cut_values_edit;

/* secrets.c */
extern const Edit replace_text_edit, blank_text_edit, blank_words_edit;

/* numbers.c */
extern const Edit round_floats_edit, zero_numbers_edit, round_numbers_edit;

/* What may still give the input away, each as `OpName "text"` or `OpConstant 1234.5`. */
void list_secret_texts(const Listing *listing, Strings *found);
void list_unusual_numbers(const Listing *listing, Strings *found);

/* The site's key comes from its instruction, or in a listing from the statement at `index`. */
void add_site(Attempt *a, Inst *inst, uint32_t index);

static inline Statement *statement_at(const Attempt *a, Site site)
{
    return &a->listing->statements.items[site.index];
}

static inline bool may_edit(const Attempt *a, const Function *fn)
{
    return !fn->frozen && (!a->only_function || a->only_function == fn->header.id);
}

static inline void note_reshaped(Attempt *a, Function *fn)
{
    invalidate_cfg(fn);
    map_set(a->arena, &a->reshaped, fn->header.id, true);
}

/* These add a site for each match. A block's site is its label. */
void find_instructions(Attempt *a, bool (*matches)(Attempt *a, const Inst *inst));
void find_blocks(Attempt *a, bool (*matches)(const Module *m, const Block *block));
void find_globals(Attempt *a, bool (*matches)(Attempt *a, const Inst *inst));
void find_statements(Attempt *a, bool (*matches)(const Listing *listing, const Statement *s));

/* `apply` for the edits that only delete. */
void remove_site(Attempt *a, Site site);
void drop_site(Attempt *a, Site site);

/* `apply` for the edits that act in `finish`. The owner is the id of the site's instruction,
 * or 0 if it has none. */
void choose_part(Attempt *a, Site site);
bool is_chosen(const Attempt *a, Id owner, uint32_t index);

/* mend.c */
void find_nullable_types(Attempt *a);
Id zero_of(Attempt *a, Id type); /* 0 if the type has no constants */
void mend_uses(Attempt *a);

/* unset.c. The result is indexed by id, and tells the variables that something may write to. */
bool *find_set_variables(Attempt *a);
bool remove_unset_loads(Attempt *a, const bool *was_set); /* returns whether there were any */

/* liveness.c. The result is indexed by id. With `all_code`, every instruction counts as needed. */
bool *find_live_ids(Attempt *a, bool all_code);

/* Removes the globals that were live before the edit and no longer are. What was dead before
 * stays, since the fault may lie in it. */
void sweep_orphans(Attempt *a, const bool *was_live);

#endif
