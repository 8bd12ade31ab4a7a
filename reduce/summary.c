#include "summary.h"

#include "difference.h"
#include "messages.h"

static void show_findings(Arena *arena, Strings findings)
{
    for (uint32_t i = 0; i < findings.count; i++)
        say_line(arena, "  %s", findings.items[i]);
}

static void list_secrets(Arena *arena, const Search *search)
{
    const Options *options = search->options;
    const Case *best = best_case(search->history);
    Strings texts = {0}, numbers = {0};
    for (uint32_t i = 0; i < best->module_count; i++) {
        Listing listing = read_listing(arena, best->modules[i]);
        list_secret_texts(&listing, &texts);
        list_unusual_numbers(&listing, &numbers);
    }
    if (texts.count)
        say(SEVERITY_WARNING, "text-remains", "this text %s; read it before sharing the result:",
            must_stop(search) ? "is still there" : "had to stay");
    else
        say_line(arena, "Anonymous: no text of the input is left.");
    show_findings(arena, texts);
    if (numbers.count)
        say(SEVERITY_WARNING, "numbers-remain", "these unusual constants are left%s:",
            options->anonymize ? "" : "; --anonymize tries to replace them");
    show_findings(arena, numbers);
}

static void show_reproduction(Arena *arena, const Search *search)
{
    const Options *options = search->options;
    const Model *model = &search->history->referee->judge->model;
    const char *paths[MOST_MODULES] = {0};
    Strings results = {paths, options->outputs.count, MOST_MODULES};
    for (uint32_t i = 0; i < results.count; i++)
        paths[i] = is_stream(options->outputs.items[i]) ? "reduced.spv" : options->outputs.items[i];
    const char *written = arena_format(arena, "%s.out", results.items[0]);
    const char *command =
        command_text(arena, best_case(search->history)->command, results, written);
    if (options->symptoms.invalid_output) {
        say_line(arena, "Error kept: %s", model->complaint);
        command =
            arena_format(arena, "%s && spirv-val%s %s", command,
                         rules_text(arena, &model->output_rules), shell_quoted(arena, written));
    }
    if (options->symptoms.wrong_output) {
        say_line(arena, "Result kept: %s", model->difference);
        Strings flags = comparison_flags(arena, best_case(search->history)->command);
        command = arena_format(arena, "%s && spvmend-compare", command);
        for (uint32_t i = 0; i < flags.count; i++)
            command = arena_format(arena, "%s %s", command, shell_quoted(arena, flags.items[i]));
        command = arena_format(arena, "%s %s %s", command, shell_quoted(arena, results.items[0]),
                               shell_quoted(arena, written));
    }
    say_line(arena, "Reproduce: %s", command);
}

void summarize(Arena *arena, const Search *search)
{
    const History *history = search->history;
    const Referee *referee = history->referee;
    const Judge *judge = referee->judge;
    const char *reason = "no edit is left that is likely to help";
    if (must_stop(search))
        reason = os_interrupted() ? "interrupted" : "the step limit was reached";
    say_line(arena, "Stopped: %s.%s", reason,
             must_stop(search) ? " To go on, give the output as the input." : "");
    say_line(arena, "Size: %u bytes to %u bytes, in %u test runs.", bytes_in_case(referee->input),
             bytes_in_case(best_case(history)), judge->runs);
    if (history->count && !history->milestones[history->count - 1].is_confirmed)
        say_line(arena, "Unconfirmed: the result was not tested a second time.");
    if (referee->is_flaky)
        say_line(arena, "Flaky: the fault showed in %u of %u runs.", referee->faulty.passes,
                 referee->faulty.runs);
    if (judge->timeouts)
        say_line(arena, "Timeouts: %u runs were ended after %g s.", judge->timeouts,
                 judge->timeout);
    if (search->options->keeps_names)
        say_line(arena, "Private: the result keeps the input's names.");
    else
        list_secrets(arena, search);
    show_reproduction(arena, search);
}
