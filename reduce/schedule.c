/* The order of the edits. Test runs are what costs, so the first rounds make only the runs that are
 * expected to save a large share of the case, and fine cuts wait until little is left. */
#include "messages.h"
#include "search.h"

enum { FIRST_SHARES = 16, SHARES_GROWTH = 4, FINAL_CHECKS = 2, MOST_FALSE_VERDICTS = 20 };

/* Each list ends with a move that has no edit. */
/* clang-format off */
static const Move broad_moves[] = {
    {&strip_debug_edit, REPLACES},
    {&remove_reflection_edit, REPLACES},
    {0},
};

static const Move code_moves[] = {
    {&remove_entry_points_edit, CUTS},
    {&remove_uncalled_functions_edit, DELETES},
    {&remove_functions_edit, DELETES},
    {&remove_unreachable_blocks_edit, CUTS},
    {&remove_dead_code_edit, DELETES},
    {&remove_variables_edit, DELETES},
    {&skip_constructs_edit, CUTS},
    {&remove_instructions_edit, DELETES},
    {&use_ones_edit, CUTS},
    {&remove_cases_edit, CUTS},
    {&take_busy_branches_edit, CUTS},
    {&take_idle_branches_edit, CUTS},
    {&remove_back_edges_edit, REPLACES},
    {&remove_results_edit, REPLACES},
    {&remove_parameters_edit, REPLACES},
    {&inline_calls_edit, REPLACES},
    {&promote_functions_edit, REPLACES},
    {&join_blocks_edit, REPLACES},
    {&forward_stores_edit, REPLACES},
    {&forward_operands_edit, REPLACES},
    {&reuse_values_edit, REPLACES},
    {&remove_unused_globals_edit, DELETES},
    {&narrow_variables_edit, REPLACES},
    {&remove_members_edit, REPLACES},
    {&remove_arrays_edit, REPLACES},
    {&merge_places_edit, REPLACES},
    {&merge_integer_types_edit, REPLACES},
    {&remove_optional_operands_edit, REPLACES},
    {&zero_constants_edit, REPLACES},
    {&merge_constants_edit, REPLACES},
    {0},
};

static const Move verbatim_moves[] = {
    {&cut_functions_edit, DELETES},
    {&cut_constructs_edit, CUTS},
    {&cut_instructions_edit, DELETES},
    {&cut_values_edit, REPLACES},
    {0},
};

/* An extension can go only after its capabilities. */
static const Move declaration_moves[] = {
    {&remove_debug_edit, REPLACES},
    {&remove_source_text_edit, REPLACES},
    {&remove_imports_edit, REPLACES},
    {&remove_source_lines_edit, REPLACES},
    {&remove_decorations_edit, REPLACES},
    {&remove_modes_edit, REPLACES},
    {&remove_capabilities_edit, REPLACES},
    {&remove_extensions_edit, REPLACES},
    {0},
};

static const Move text_moves[] = {
    {&replace_text_edit, REPLACES},
    {&blank_text_edit, REPLACES},
    {&blank_words_edit, REPLACES},
    {0},
};

static const Move number_moves[] = {
    {&zero_numbers_edit, REPLACES},
    {&round_floats_edit, REPLACES},
    {&round_numbers_edit, REPLACES},
    {0},
};

/* The fault may lie in a global whose last user could go, if only the global stayed. */
static const Move orphaning_moves[] = {
    {&remove_instructions_edit, CUTS},
    {0},
};
/* clang-format on */

static const Move flags_move = {NULL, REPLACES};
static const Move rewriting_move = {&rewrite_module_edit, REPLACES};
static const Move compacting_move = {&compact_ids_edit, REPLACES};

typedef struct {
    Search *search;
    bool is_in_ir[MOST_MODULES]; /* the fault has survived the reader and the writer */
    bool has_told;
} Schedule;

static bool search_each(Search *search, const Move *moves, uint32_t module)
{
    bool improved = false;
    for (const Move *move = moves; move->edit; move++)
        if (!search->options->target_function || move->edit->traits & EDIT_LOCAL
            || moves == text_moves)
            improved |= search_move(search, move, module);
    return improved;
}

/* Without a flag the test is another one, of which the verdicts so far say nothing. */
static bool search_flags(Search *search)
{
    bool improved = search->options->reduces_flags && search_move(search, &flags_move, 0);
    if (improved)
        forget_verdicts(search);
    return improved;
}

static bool has_unknown_opcodes(Search *search, uint32_t module)
{
    Listing listing = read_listing(&search->batch, best_case(search->history)->modules[module]);
    bool found = false;
    for (uint32_t i = 0; i < listing.statements.count; i++)
        found |= !find_opcode(listing.statements.items[i].op);
    arena_destroy(&search->batch);
    return found;
}

static bool enter_ir(Schedule *schedule, uint32_t module)
{
    Search *search = schedule->search;
    bool *is_in_ir = &schedule->is_in_ir[module];
    uint32_t shares = search->shares;
    search->shares = 0;
    *is_in_ir = *is_in_ir || changes_nothing(search, &rewrite_module_edit, module)
                || search_move(search, &rewriting_move, module);
    search->shares = shares;
    if (!*is_in_ir && !schedule->has_told && !must_stop(search)) {
        say(SEVERITY_NOTE, NULL,
            "the fault does not survive reading and rewriting the module, so instructions are "
            "only deleted where they stand, for as long as that is so");
        schedule->has_told = true;
    }
    return *is_in_ir;
}

static bool run_round(Schedule *schedule, uint32_t module)
{
    Search *search = schedule->search;
    bool improved = search_each(search, broad_moves, module);
    bool is_in_ir = enter_ir(schedule, module);
    if (is_in_ir)
        improved |= search_each(search, code_moves, module);
    if (!is_in_ir || has_unknown_opcodes(search, module))
        improved |= search_each(search, verbatim_moves, module);
    improved |= search_each(search, declaration_moves, module);
    if (!search->options->keeps_names)
        improved |= search_each(search, text_moves, module);
    if (search->options->anonymize)
        improved |= search_each(search, number_moves, module);
    return improved;
}

/* Later stages are usually given last, and what they stop reading frees the earlier ones. */
static void run_rounds(Schedule *schedule)
{
    Search *search = schedule->search;
    search->shares = FIRST_SHARES;
    while (!must_stop(search)) {
        bool improved = false;
        search->has_put_off = false;
        for (uint32_t module = search->options->inputs.count; module-- > 0;)
            improved |= run_round(schedule, module);
        if (!improved && !search->has_put_off)
            break;
        /* Past this, a candidate would be put off only if it saved nothing. */
        bool is_fine = search->shares >= words_in_case(best_case(search->history));
        search->shares = is_fine ? 0 : search->shares * SHARES_GROWTH;
    }
    search->shares = 0;
}

static bool search_for_orphans(Schedule *schedule)
{
    Search *search = schedule->search;
    bool improved = false;
    search->keeps_orphans = true;
    for (uint32_t module = 0; module < search->options->inputs.count; module++)
        improved |= schedule->is_in_ir[module] && search_each(search, orphaning_moves, module);
    search->keeps_orphans = false;
    return improved;
}

static void reduce_once(Search *search)
{
    Schedule schedule = {.search = search};
    search_flags(search);
    do {
        search->has_forgotten = false;
        run_rounds(&schedule);
    } while (search_for_orphans(&schedule) || search_flags(search)
             || (search->has_forgotten && !must_stop(search)));
    for (uint32_t module = 0; module < search->options->inputs.count; module++)
        if (schedule.is_in_ir[module] && !search->options->target_function)
            search_move(search, &compacting_move, module);
}

static bool passes_final_checks(Search *search)
{
    for (uint32_t i = 0; i < FINAL_CHECKS && !os_interrupted(); i++)
        if (!check_progress(search))
            return false;
    return true;
}

void reduce(Search *search)
{
    reduce_once(search);
    /* A flaky test has turned down some candidates by chance, so all get a second hearing. */
    if (search->history->referee->is_flaky) {
        forget_verdicts(search);
        reduce_once(search);
    }
    while (!passes_final_checks(search) && search->history->false_verdicts < MOST_FALSE_VERDICTS)
        reduce_once(search);
}
