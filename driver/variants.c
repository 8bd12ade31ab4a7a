/* spvmend_prepare and spvmend_specialize. */
#include "driver/check.h"

#include "eval/value.h"
#include "ir/check_types.h"
#include "variants/variants.h"

struct spvmend_prepared {
    Words words;
    Settings settings;        /* only the --preserve options count */
    const ModuleIndex *index; /* NULL if each variant must go through the IR */
    Map widths;               /* by SpecId; a bool has one bit */
};

static void note_widths(Module *m, spvmend_prepared *prepared, Arena *arena)
{
    for_each_in(m->globals, inst)
        if (has_decoration(m, inst->id, SpvDecorationSpecId))
            map_set(arena, &prepared->widths,
                    pair_key(1, decoration_value(m, inst->id, SpvDecorationSpecId, 0)),
                    op_of(m, inst->type) == SpvOpTypeBool ? 1 : scalar_width(m, inst->type));
}

void prepare_module(Run *run, const void *input, size_t size)
{
    /* A host gives values for the constants of its source, whether or not the code needs them. */
    const Options *options = run->options;
    run->changed_options = *options;
    run->changed_options.settings.preserve_spec_constants = true;
    run->options = &run->changed_options;
    perform_run(run, input, size);
    run->options = options;

    Results *results = run->results;
    spvmend_prepared *prepared = arena_new(&results->arena, spvmend_prepared);
    append_words(&results->arena, &prepared->words, results->words, (uint32_t)results->word_count);
    prepared->settings = options->settings;
    run->is_replay = true;
    load_module(run, results->words, results->word_count);
    check_types(&run->module);
    note_execution_modes(&run->module);
    note_widths(&run->module, prepared, &results->arena);
    prepared->index = index_module(&run->module, &results->arena);
    results->prepared = prepared;
}

/* A negative integer may come with its sign extended, and VkBool32 has 32 bits. */
static bool fits(uint64_t bits, uint32_t width)
{
    return bits <= low_bits(width == 1 ? 32 : width)
           || (width > 1 && (uint64_t)as_signed(bits & low_bits(width), width) == bits);
}

typedef Vec(SpecValue) SpecValues;

static SpecValues check_values(Run *run, const spvmend_prepared *prepared,
                               const spvmend_constant *constants, size_t count)
{
    SpecValues values = {0};
    Map seen = {0};
    for (const spvmend_constant *given = constants; count; count--, given++) {
        uint64_t key = pair_key(1, given->id);
        uint32_t width = map_get(&prepared->widths, key);
        if (map_get(&seen, key))
            runtime_fail(run->runtime, FAILURE_INPUT, "conflicting-arguments",
                         "specialization constant %u is given twice; keep one", given->id);
        map_set(&run->arena, &seen, key, true);
        if (!width)
            runtime_report(run->runtime,
                           &(Diagnostic){.severity = SEVERITY_WARNING,
                                         .code = "no-such-constant",
                                         .message = arena_format(
                                             &run->arena,
                                             "the module has no scalar specialization constant %u",
                                             given->id)});
        else if (!fits(given->bits, width))
            runtime_fail(run->runtime, FAILURE_INPUT, "spec-value-wrong-type",
                         "specialization constant %u cannot be 0x%llx, which has too many bits",
                         given->id, (unsigned long long)given->bits);
        else
            vec_push(
                &run->arena, values,
                (SpecValue){.id = given->id,
                            .bits = width == 1 ? given->bits != 0 : given->bits & low_bits(width)});
    }
    return values;
}

/* The run's options with the values, and without passes. */
static Options *with_values(Run *run, SpecValues given)
{
    Options *options = &run->changed_options;
    *options = *run->options;
    options->calls.count = options->calls.capacity = 0;
    options->calls.items = NULL;
    for (uint32_t i = 0; i < given.count; i++)
        given.items[i].text =
            arena_format(&run->arena, "#%llx", (unsigned long long)given.items[i].bits);
    options->settings.variant.values = given.items;
    options->settings.variant.value_count = given.count;
    return options;
}

/* The IR does what the index would have done, and keeps debug information true. */
static void specialize_through_ir(Run *run, const spvmend_prepared *prepared, SpecValues given)
{
    static const char *const clean_up[] = {"--ccp", "--eliminate-dead-branches",
                                           "--eliminate-dead-code-aggressive"};
    Options *options = with_values(run, given);
    parse_flags(options, &run->arena, clean_up, COUNT_OF(clean_up));
    for (uint32_t i = 0; i < run->options->calls.count; i++)
        vec_push(&run->arena, options->calls, run->options->calls.items[i]);
    options->settings.preserve_bindings |= prepared->settings.preserve_bindings;
    options->settings.preserve_interface |= prepared->settings.preserve_interface;
    options->settings.preserve_spec_constants |= prepared->settings.preserve_spec_constants;
    run->options = options;
    perform_run(run, prepared->words.items, prepared->words.count * sizeof(uint32_t));
}

/* --check: the index's work must do what the prepared module does with the values baked in by the
 * IR. The context's own passes are checked afterwards, as in any run. */
static void check_variant(Run *run, const spvmend_prepared *prepared, SpecValues given,
                          Words variant)
{
    const Options *options = run->options;
    run->options = with_values(run, given);
    run->changed_options.settings.heap.native = false;
    run->changed_options.settings.variant.entry_point_count =
        run->changed_options.settings.variant.renaming_count = 0;
    run->input = prepared->words;
    check_output(run, variant);
    run->changed_options = *options;
    if (!changes_module(options))
        run->changed_options.check = (CheckRequest){0};
}

void specialize_module(Run *run, const spvmend_prepared *prepared,
                       const spvmend_constant *constants, size_t count)
{
    const Options *options = run->options;
    run->arena.runtime = run->runtime;
    runtime_poll(run->runtime);
    if (options->settings.variant.value_count)
        runtime_fail(run->runtime, FAILURE_INPUT, "conflicting-arguments",
                     "this context has --specialize; give that flag to the one that prepares");
    SpecValues given = check_values(run, prepared, constants, count);
    if (!prepared->index) {
        specialize_through_ir(run, prepared, given);
        return;
    }
    bool is_final = options->skip_validation && !changes_module(options) && !options->emit_text
                    && !options->verify && !options->time_report && !options->print_all
                    && !options->check.is_on && !run->wants_heap_report && !run->wants_live_inputs;
    Words words = write_variant(prepared->index, given.items, given.count, &run->arena,
                                is_final ? &run->results->arena : &run->arena);
    if (options->check.is_on)
        check_variant(run, prepared, given, words);
    run->is_variant = true;
    run->results->words = words.items;
    run->results->word_count = words.count;
    if (!is_final)
        perform_run(run, words.items, words.count * sizeof(uint32_t));
}
