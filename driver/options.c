/* Every flag that is not a pass is a row here, or a relaxation of the validator's. */
#include "driver/options.h"

#include "heap/heap.h"
#include "repair/doubts.h"
#include "spvmend.h"
#include "support/text.h"
#include "text/words.h"

#include <errno.h>
#include <stdlib.h>

static const char *parse_id_bound(Parser *parser, void *field, const char *value)
{
    bool fits = !set_number(parser, field, value) && *(uint32_t *)field >= LIMIT_ID_BOUND;
    return fits ? NULL : "expected a number of at least 4194303";
}

static const char *parse_rewrite_limit(Parser *parser, void *field, const char *value)
{
    Settings *settings = field;
    settings->limit_rewrites = true;
    return set_number(parser, &settings->rewrite_limit, value);
}

static const char *parse_inlining(Parser *parser, void *field, const char *value)
{
    (void)parser;
    Inlining *inlining = field;
    if (strcmp(value, "all") == 0)
        *inlining = INLINE_ALL;
    else if (strcmp(value, "small") == 0)
        *inlining = INLINE_SMALL;
    else if (strcmp(value, "needed") == 0)
        *inlining = INLINE_NEEDED;
    else
        return "expected all, small or needed";
    return NULL;
}

static const char *parse_float_math(Parser *parser, void *field, const char *value)
{
    (void)parser;
    FloatMath *math = field;
    if (strcmp(value, "strict") == 0)
        *math = FLOAT_MATH_STRICT;
    else if (strcmp(value, "safe") == 0)
        *math = FLOAT_MATH_SAFE;
    else if (strcmp(value, "fast") == 0)
        *math = FLOAT_MATH_FAST;
    else
        return "expected strict, safe or fast";
    return NULL;
}

static const char *parse_trusted_doubt(Parser *parser, void *field, const char *value)
{
    const char *problem = "expected one of";
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (strcmp(value, doubt_code(doubt)) == 0) {
            *(uint32_t *)field |= 1u << doubt;
            return NULL;
        }
        problem =
            arena_format(parser->arena, "%s%s %s", problem, doubt ? "," : "", doubt_code(doubt));
    }
    return problem;
}

static const char *parse_stride(Parser *parser, void *field, const char *value)
{
    const uint32_t *stride = field;
    bool fits = !set_number(parser, field, value) && *stride >= 8 && *stride <= 256;
    return fits && !(*stride & (*stride - 1)) ? NULL : "expected a power of two from 8 to 256";
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool found = starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

/* No heap is that large, and two such numbers add up to an index that is still positive. */
static const char *check_slot(uint32_t slot)
{
    return slot >> 30 ? "a slot must be below 1073741824" : NULL;
}

static const char *parse_counters(Parser *parser, void *field, const char *value)
{
    (void)parser;
    HeapSettings *heap = field;
    uint32_t *slot = &heap->counter_slot;
    const char *offset = value, *table = value;
    *slot = 0;
    if (strcmp(value, "binding") == 0)
        heap->counters = COUNTERS_BINDING;
    else if (strcmp(value, "adjacent") == 0)
        heap->counters = COUNTERS_ADJACENT;
    else if (take_prefix(&offset, "offset:") && parse_unsigned(offset, slot) && *slot)
        heap->counters = COUNTERS_OFFSET;
    else if (take_prefix(&table, "table:") && parse_unsigned(table, slot))
        heap->counters = COUNTERS_TABLE;
    else
        return "expected binding, adjacent, offset:N with N above 0, or table:S";
    return check_slot(*slot);
}

static const char *parse_heap(Parser *parser, void *field, const char *value)
{
    HeapKind kind = (HeapKind)parser->option.number;
    HeapBinding heap = {.kind = kind};
    if (!take_unsigned(&value, &heap.set) || !take_prefix(&value, ":")
        || !take_unsigned(&value, &heap.binding)
        || (*value && !(take_prefix(&value, ":") && parse_unsigned(value, &heap.first_slot))))
        return "expected SET:BINDING or SET:BINDING:FIRST_SLOT";
    if (check_slot(heap.first_slot))
        return check_slot(heap.first_slot);

    Options *options = field;
    for (uint32_t i = 0; i < options->heap_bindings.count; i++) {
        const HeapBinding *other = &options->heap_bindings.items[i];
        if (other->kind == kind && other->set == heap.set && other->binding == heap.binding)
            return other->first_slot == heap.first_slot
                       ? NULL
                       : "an earlier flag gave this binding another first slot";
    }
    vec_push(parser->arena, options->heap_bindings, heap);
    options->settings.heap.bindings = options->heap_bindings.items;
    options->settings.heap.binding_count = options->heap_bindings.count;
    return NULL;
}

static const char *add_pass(Parser *parser, void *field, const char *value)
{
    const Pass *pass = find_pass(parser->option.name, strlen(parser->option.name));
    PassCall call = {pass, pass->syntax == VALUE_NONE ? NULL : value};
    vec_push(parser->arena, ((Options *)field)->calls, call);
    return call.value && pass->check_value ? pass->check_value(value) : NULL;
}

static const char *parse_seed(Parser *parser, void *field, const char *value)
{
    CheckRequest *check = field;
    (void)parser;
    errno = 0;
    check->seed = strtoull(value, NULL, 10);
    check->has_seed = true;
    bool is_number = *value && !value[strspn(value, "0123456789")] && !errno;
    return is_number ? NULL : "expected a number of up to 64 bits";
}

#define SETS(member) SWITCH(Options, member)
#define INTO(member) FIELD(Options, member)
#define NAMES_HEAP(kind) TAKES("SET:BINDING[:FIRST_SLOT]", parse_heap), .number = (kind)

static const Option heap_options[] = {
    {"--descriptor-heap",
     "turn DXC's emulated heaps into native ones (SPV_EXT_descriptor_heap); implies "
     "--legalize-hlsl",
     SETS(settings.heap.native)},
    {"--resource-heap-stride",
     "space resource descriptors this far apart: a power of two from 8 to 256 (default: from the "
     "device's descriptor sizes)",
     TAKES("BYTES", parse_stride), INTO(settings.heap.resource_stride)},
    {"--sampler-heap-stride", "the same for samplers", TAKES("BYTES", parse_stride),
     INTO(settings.heap.sampler_stride)},
    {"--heap-counters",
     "where a heap buffer's counter lives: binding (the default), adjacent, offset:N or table:S",
     TAKES("MODEL", parse_counters), INTO(settings.heap)},
    {"--resource-heap",
     "treat the arrays at this binding as the resource heap, from FIRST_SLOT on; may repeat",
     NAMES_HEAP(HEAP_RESOURCE)},
    {"--sampler-heap", "the same for the sampler heap", NAMES_HEAP(HEAP_SAMPLER)},
    {"--counter-heap", "the same for the counters of heap buffers", NAMES_HEAP(HEAP_COUNTER)},
    {"--trust-uniform-indices",
     "promise the driver that an index is uniform unless it is marked NonUniform or merged under "
     "control flow",
     SETS(settings.heap.trust_uniform_indices)},
    {0},
};

static const Option meaning_options[] = {
    {"--float-math",
     "which float rewrites to make: strict, safe (the default), or fast, whose results may differ "
     "between shaders",
     TAKES("MODE", parse_float_math), INTO(settings.float_math)},
    {"--inline",
     "which calls a recipe inlines: all, small (where that saves bytes, as -Os does), or needed "
     "(for legality)",
     TAKES("WHICH", parse_inlining), INTO(settings.inlining)},
    {"--trust-dxc",
     "where the message with this code doubts the module, take it as DXC wrote it; may repeat",
     TAKES("CODE", parse_trusted_doubt), INTO(settings.trusted_doubts)},
    {"--legalize-if-needed",
     "where passes would refuse a module of DXC's that copies a resource, legalize it first",
     SETS(settings.legalizes_if_needed)},
    {0},
};

static const Option output_options[] = {
    {"--emit-text", "write assembly text instead of a binary", SETS(emit_text)},
    {"--preserve-bindings", "keep unused resources that have a binding",
     SETS(settings.preserve_bindings)},
    {"--preserve-interface", "keep unused variables that an entry point lists",
     SETS(settings.preserve_interface)},
    {"--preserve-spec-constants", "keep unused specialization constants",
     SETS(settings.preserve_spec_constants)},
    {"--max-id-bound", "allow ids up to this bound (default and least: 4194303)",
     TAKES("N", parse_id_bound), INTO(settings.max_id_bound)},
    {0},
};

static const Option validation_options[] = {
    {"--target-env",
     "validate for vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6 (the default), "
     "opengl4.x or opencl1.2 to opencl2.2",
     TAKES("ENV", set_environment), INTO(validator.environment)},
    {"--skip-validation", "do not validate the output", SETS(skip_validation)},
    {0},
};

static const Option check_options[] = {
    {"--check", "run the input and the output on generated inputs, and fail if they differ",
     SETS(check.is_on)},
    {"--inputs",
     "try N inputs for each entry point (default: by the module's size and the coverage)",
     TAKES("N", set_count), INTO(check.inputs), .number = 1 << 20},
    {"--seed", "try only the input that a difference has named", TAKES("N", parse_seed),
     INTO(check)},
    {"--trace", "print the blocks that each module runs through", SETS(check.traces)},
    {0},
};

static const Option inspection_options[] = {
    {"--time-report", "print time, memory and instruction counts for each step", SETS(time_report)},
    {"--print-all", "print the module before the first step and after each", SETS(print_all)},
    {"--print-after",
     "print what has changed after each run of this step of --time-report, or of all",
     TAKES("STEP", set_once), INTO(dumped_step)},
    {"--print-function", "print only the function of this name, or of this %id",
     TAKES("NAME", set_once), INTO(dumped_function)},
    {"--validate-after-all", "verify and validate the module after each step",
     SETS(validate_after_all)},
    {"--verify", "check the result against the rules of spvmend's own IR", SETS(verify)},
    {"--no-gating", "run even the steps whose subject is absent, for the same output",
     SETS(settings.no_gating)},
    {"--stop-after-rewrites", "make only the first N optional rewrites, to bisect a fault",
     TAKES("N", parse_rewrite_limit), INTO(settings)},
    {0},
};

_Static_assert((int)VALUE_NONE == SPVMEND_VALUE_NONE
                   && (int)VALUE_OPTIONAL == SPVMEND_VALUE_OPTIONAL
                   && (int)VALUE_REQUIRED == SPVMEND_VALUE_REQUIRED
                   && (int)VALUE_OR_NEXT == SPVMEND_VALUE_OR_NEXT,
               "the two enums are cast to each other");

static void list_passes(const PassGroup *group, OptionVisitor *visit, void *user)
{
    for (const Pass *pass = group->passes; pass->flag; pass++)
        visit(user, &(Option){pass->flag, pass->help, pass->syntax, pass->value_name, add_pass,
                              .group = group->title});
}

static void list_flags(OptionVisitor *visit, void *user)
{
    /* The recipes lead, because most users need nothing else. */
    list_passes(pass_groups, visit, user);
    list_options("Descriptor heaps", heap_options, 0, visit, user);
    list_options("What the input means", meaning_options, 0, visit, user);
    list_options("Variants", variant_options, 0, visit, user);
    list_options("Output", output_options, 0, visit, user);
    list_options("Validation", validation_options, 0, visit, user);
    list_options("Validation", relaxations, offsetof(Options, validator), visit, user);
    list_options("Checking", check_options, 0, visit, user);
    list_warning_flags(offsetof(Options, warnings), visit, user);
    list_options("Looking inside", inspection_options, 0, visit, user);
    for (const PassGroup *group = pass_groups + 1; group->title; group++)
        list_passes(group, visit, user);
}

typedef struct {
    void (*visit)(void *user, const spvmend_flag *flag);
    void *user;
} Client;

static void show_to_client(void *user, const Option *option)
{
    const Client *client = user;
    client->visit(client->user,
                  &(spvmend_flag){option->group, option->name, (spvmend_value_syntax)option->syntax,
                                  option->value_name, option->help});
}

void spvmend_list_flags(void (*visit)(void *user, const spvmend_flag *flag), void *user)
{
    if (visit)
        list_flags(show_to_client, &(Client){visit, user});
}

void parse_flags(Options *options, Arena *arena, const char *const *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!flags || !flags[i])
            runtime_fail(arena->runtime, FAILURE_INPUT, "null-argument", "a flag is NULL");
    parse_arguments(&(Parser){.arena = arena, .list = list_flags, .target = options}, flags, count);

    const Environment *environment = options->validator.environment;
    bool native = options->settings.heap.native;
    options->settings.targets_vulkan = environment ? environment->is_vulkan : native;
    options->validator.max_id_bound = options->settings.max_id_bound;
    uint32_t relaxed = options->validator.relaxed;
    options->settings.may_stay_illegal =
        relaxed & (RELAX_BEFORE_LEGALIZATION | RELAX_LOGICAL_POINTER);
    options->settings.allows_variable_offsets = relaxed & RELAX_TEXEL_OFFSETS;
    if (native && environment && environment->spirv_minor < 3)
        runtime_fail(arena->runtime, FAILURE_INPUT, "environment-too-old", ENVIRONMENT_TOO_OLD,
                     "--descriptor-heap", 3u, environment->name, "vulkan1.1");
}

bool changes_module(const Options *options)
{
    const HeapSettings *heap = &options->settings.heap;
    return options->calls.count || heap->native || has_heap_options(heap)
           || picks_variant(&options->settings.variant);
}
