/* The order of the edits. Test runs are what costs, so the edits that remove most for one run come
 * first, and each starts by cutting coarsely: fine cuts wait until little is left. */
#include "messages.h"
#include "search.h"

enum { FIRST_PIECES = 16, PIECES_GROWTH = 4 };

/* Each list ends with NULL. */
/* clang-format off */
static const Edit *const broad_edits[] = {
    &strip_debug_edit,
    &remove_reflection_edit,
    NULL,
};

static const Edit *const code_edits[] = {
    &remove_entry_points_edit,
    &remove_uncalled_functions_edit,
    &remove_functions_edit,
    &remove_unreachable_blocks_edit,
    &remove_dead_code_edit,
    &remove_variables_edit,
    &skip_constructs_edit,
    &remove_instructions_edit,
    &remove_cases_edit,
    &take_busy_branches_edit,
    &take_idle_branches_edit,
    &remove_back_edges_edit,
    &remove_results_edit,
    &remove_parameters_edit,
    &inline_calls_edit,
    &promote_functions_edit,
    &join_blocks_edit,
    &forward_stores_edit,
    &forward_operands_edit,
    &reuse_values_edit,
    &remove_unused_globals_edit,
    &narrow_variables_edit,
    &remove_members_edit,
    &remove_optional_operands_edit,
    &zero_constants_edit,
    &merge_constants_edit,
    NULL,
};

static const Edit *const verbatim_edits[] = {
    &cut_functions_edit,
    &cut_constructs_edit,
    &cut_instructions_edit,
    &cut_values_edit,
    NULL,
};

/* An extension can go only after its capabilities. */
static const Edit *const declaration_edits[] = {
    &remove_debug_edit,
    &remove_source_text_edit,
    &remove_imports_edit,
    &remove_source_lines_edit,
    &remove_decorations_edit,
    &remove_modes_edit,
    &remove_capabilities_edit,
    &remove_extensions_edit,
    NULL,
};

static const Edit *const anonymizing_edits[] = {
    &replace_text_edit,
    &blank_text_edit,
    &zero_numbers_edit,
    &round_floats_edit,
    &round_numbers_edit,
    NULL,
};
/* clang-format on */

typedef struct {
    Search *search;
    bool is_in_ir; /* the fault has survived the reader and the writer */
    bool has_told;
} Schedule;

static bool search_each(Search *search, const Edit *const *edits)
{
    bool improved = false;
    for (; *edits; edits++)
        improved |= search_edit(search, *edits);
    return improved;
}

static bool has_unknown_opcodes(Search *search)
{
    Listing listing = read_listing(&search->batch, search->best.module);
    bool found = false;
    for (uint32_t i = 0; i < listing.statements.count; i++)
        found |= !find_opcode(listing.statements.items[i].op);
    arena_destroy(&search->batch);
    return found;
}

static bool run_round(Schedule *schedule)
{
    Search *search = schedule->search;
    bool improved = search_flags(search);
    improved |= search_each(search, broad_edits);

    if (!schedule->is_in_ir)
        schedule->is_in_ir = changes_nothing(search, &rewrite_module_edit)
                             || search_edit(search, &rewrite_module_edit);
    if (!schedule->is_in_ir && !schedule->has_told && !must_stop(search)) {
        say(SEVERITY_NOTE, NULL,
            "the fault does not survive reading and rewriting the module, so instructions are "
            "only deleted where they stand, for as long as that is so");
        schedule->has_told = true;
    }
    if (schedule->is_in_ir)
        improved |= search_each(search, code_edits);
    if (!schedule->is_in_ir || has_unknown_opcodes(search))
        improved |= search_each(search, verbatim_edits);

    improved |= search_each(search, declaration_edits);
    if (search->options->anonymize)
        improved |= search_each(search, anonymizing_edits);
    return improved;
}

static void run_rounds(Schedule *schedule)
{
    Search *search = schedule->search;
    for (bool improved = true; (improved || search->stopped_short) && !must_stop(search);) {
        if (search->stopped_short && search->most_pieces < UINT32_MAX / PIECES_GROWTH)
            search->most_pieces *= PIECES_GROWTH;
        search->stopped_short = false;
        improved = run_round(schedule);
    }
}

void reduce(Search *search)
{
    Schedule schedule = {.search = search};
    search->most_pieces = FIRST_PIECES;
    run_rounds(&schedule);

    /* The fault may lie in a global whose last user could go, if only the global stayed. */
    search->keeps_orphans = true;
    run_rounds(&schedule);
    search->keeps_orphans = false;
    if (schedule.is_in_ir)
        search_edit(search, &compact_ids_edit);
}
