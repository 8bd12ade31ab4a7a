/* Every flag that is not a pass is a row here, or a relaxation of the validator's. */
#include "driver/options.h"

#include "heap/heap.h"
#include "repair/doubts.h"
#include "spvmend.h"
#include "support/text.h"
#include "text/words.h"

typedef struct {
    Options *options;
    Arena *arena;
} Parser;

typedef struct {
    const char *flag, *help;
    size_t sets; /* the offset of a bool in Options, unless there is `parse` */
    const char *value_name;
    const char *(*parse)(Parser *parser, const char *value); /* returns what is wrong, or NULL */
} Option;

static const char *parse_environment(Parser *parser, const char *value)
{
    const Environment *environment = find_environment(value);
    parser->options->validator.environment = environment;
    if (environment)
        return NULL;
    Spelling spelling = {.typed = value};
    for (const Environment *row = environments; row->name; row++)
        consider_spelling(&spelling, row->name);
    return arena_format(parser->arena, "no environment has that name; the nearest is %s",
                        spelling.nearest);
}

static const char *parse_id_bound(Parser *parser, const char *value)
{
    uint32_t bound = 0;
    if (!parse_unsigned(value, &bound) || bound < LIMIT_ID_BOUND)
        return "expected a number of at least 4194303";
    parser->options->settings.max_id_bound = parser->options->validator.max_id_bound = bound;
    return NULL;
}

static const char *parse_rewrite_limit(Parser *parser, const char *value)
{
    Settings *settings = &parser->options->settings;
    settings->limit_rewrites = true;
    return parse_unsigned(value, &settings->rewrite_limit) ? NULL : "expected a number";
}

static const char *parse_float_math(Parser *parser, const char *value)
{
    FloatMath *math = &parser->options->settings.float_math;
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

static const char *parse_trusted_doubt(Parser *parser, const char *value)
{
    const char *problem = "expected one of";
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (strcmp(value, doubt_code(doubt)) == 0) {
            parser->options->settings.trusted_doubts |= 1u << doubt;
            return NULL;
        }
        problem =
            arena_format(parser->arena, "%s%s %s", problem, doubt ? "," : "", doubt_code(doubt));
    }
    return problem;
}

static const char *parse_stride(const char *value, uint32_t *stride)
{
    bool fits = parse_unsigned(value, stride) && *stride >= 8 && *stride <= 256;
    return fits && !(*stride & (*stride - 1)) ? NULL : "expected a power of two from 8 to 256";
}

static const char *parse_resource_stride(Parser *parser, const char *value)
{
    return parse_stride(value, &parser->options->settings.heap.resource_stride);
}

static const char *parse_sampler_stride(Parser *parser, const char *value)
{
    return parse_stride(value, &parser->options->settings.heap.sampler_stride);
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

static const char *parse_counters(Parser *parser, const char *value)
{
    HeapSettings *heap = &parser->options->settings.heap;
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

static const char *parse_heap(Parser *parser, const char *value, HeapKind kind)
{
    HeapBinding heap = {.kind = kind};
    if (!take_unsigned(&value, &heap.set) || !take_prefix(&value, ":")
        || !take_unsigned(&value, &heap.binding)
        || (*value && !(take_prefix(&value, ":") && parse_unsigned(value, &heap.first_slot))))
        return "expected SET:BINDING or SET:BINDING:FIRST_SLOT";
    if (check_slot(heap.first_slot))
        return check_slot(heap.first_slot);

    Options *options = parser->options;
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

static const char *parse_resource_heap(Parser *parser, const char *value)
{
    return parse_heap(parser, value, HEAP_RESOURCE);
}

static const char *parse_sampler_heap(Parser *parser, const char *value)
{
    return parse_heap(parser, value, HEAP_SAMPLER);
}

static const char *parse_counter_heap(Parser *parser, const char *value)
{
    return parse_heap(parser, value, HEAP_COUNTER);
}

#define SETS(field) .sets = offsetof(Options, field)
#define TAKES(name, parser) .value_name = (name), .parse = (parser)

static const Option heap_options[] = {
    {"--descriptor-heap",
     "turn DXC's emulated heaps into native ones (SPV_EXT_descriptor_heap); implies "
     "--legalize-hlsl",
     SETS(settings.heap.native)},
    {"--resource-heap-stride",
     "space resource descriptors this far apart: a power of two from 8 to 256 (default: from the "
     "device's descriptor sizes)",
     TAKES("BYTES", parse_resource_stride)},
    {"--sampler-heap-stride", "the same for samplers", TAKES("BYTES", parse_sampler_stride)},
    {"--heap-counters",
     "where a heap buffer's counter lives: binding (the default), adjacent, offset:N or table:S",
     TAKES("MODEL", parse_counters)},
    {"--resource-heap",
     "treat the arrays at this binding as the resource heap, from FIRST_SLOT on; may repeat",
     TAKES("SET:BINDING[:FIRST_SLOT]", parse_resource_heap)},
    {"--sampler-heap", "the same for the sampler heap",
     TAKES("SET:BINDING[:FIRST_SLOT]", parse_sampler_heap)},
    {"--counter-heap", "the same for the counters of heap buffers",
     TAKES("SET:BINDING[:FIRST_SLOT]", parse_counter_heap)},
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
     TAKES("MODE", parse_float_math)},
    {"--trust-dxc",
     "where the message with this code doubts the module, take it as DXC wrote it; may repeat",
     TAKES("CODE", parse_trusted_doubt)},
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
     TAKES("N", parse_id_bound)},
    {0},
};

static const Option validation_options[] = {
    {"--target-env",
     "validate for vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6 (the default), "
     "opengl4.x or opencl1.2 to opencl2.2",
     TAKES("ENV", parse_environment)},
    {"--skip-validation", "do not validate the output", SETS(skip_validation)},
    {0},
};

static const Option inspection_options[] = {
    {"--time-report", "print time, memory and instruction counts for each step", SETS(time_report)},
    {"--print-all", "print the module before the first step and after each", SETS(print_all)},
    {"--validate-after-all", "verify and validate the module after each step",
     SETS(validate_after_all)},
    {"--verify", "check the result against the rules of spvmend's own IR", SETS(verify)},
    {"--no-gating", "run even the steps whose subject is absent, for the same output",
     SETS(settings.no_gating)},
    {"--stop-after-rewrites", "make only the first N optional rewrites, to bisect a fault",
     TAKES("N", parse_rewrite_limit)},
    {0},
};

static const struct {
    const char *title;
    const Option *options;
} option_groups[] = {
    {"Descriptor heaps", heap_options},
    {"What the input means", meaning_options},
    {"Output", output_options},
    {"Validation", validation_options},
    {"Looking inside", inspection_options},
};

_Static_assert((int)VALUE_NONE == SPVMEND_VALUE_NONE
                   && (int)VALUE_OPTIONAL == SPVMEND_VALUE_OPTIONAL
                   && (int)VALUE_REQUIRED == SPVMEND_VALUE_REQUIRED
                   && (int)VALUE_OR_NEXT == SPVMEND_VALUE_OR_NEXT,
               "the two enums are cast to each other");

typedef void (*FlagVisitor)(void *user, const spvmend_flag *flag);

static void list_passes(const PassGroup *group, FlagVisitor visit, void *user)
{
    for (const Pass *pass = group->passes; pass->flag; pass++)
        visit(user, &(spvmend_flag){group->title, pass->flag, (spvmend_value_syntax)pass->syntax,
                                    pass->value_name, pass->help});
}

void spvmend_list_flags(FlagVisitor visit, void *user)
{
    if (!visit)
        return;
    /* The recipes lead, because most users need nothing else. */
    const PassGroup *group = pass_groups;
    if (group->title)
        list_passes(group++, visit, user);
    for (uint32_t i = 0; i < COUNT_OF(option_groups); i++) {
        const char *title = option_groups[i].title;
        for (const Option *row = option_groups[i].options; row->flag; row++)
            visit(user, &(spvmend_flag){title, row->flag,
                                        row->parse ? SPVMEND_VALUE_OR_NEXT : SPVMEND_VALUE_NONE,
                                        row->value_name, row->help});
        if (option_groups[i].options == validation_options)
            for (const Relaxation *row = relaxations; row->flag; row++)
                visit(user, &(spvmend_flag){title, row->flag, SPVMEND_VALUE_NONE, NULL, row->help});
    }
    for (; group->title; group++)
        list_passes(group, visit, user);
}

static const Option *find_option(const char *argument)
{
    for (uint32_t i = 0; i < COUNT_OF(option_groups); i++)
        for (const Option *row = option_groups[i].options; row->flag; row++)
            if (names_flag(argument, row->flag))
                return row;
    return NULL;
}

static void consider_flag(void *spelling, const spvmend_flag *flag)
{
    consider_spelling(spelling, flag->name);
}

/* The arguments that are left. */
typedef struct {
    const char *const *next, *const *end;
} Arguments;

static const char *take_value(Parser *parser, const char *argument, ValueSyntax syntax,
                              const char *value_name, Arguments *rest)
{
    const char *equals = strchr(argument, '=');
    if (syntax == VALUE_NONE || (syntax == VALUE_OPTIONAL && !equals))
        return NULL;
    if (!equals && (syntax == VALUE_REQUIRED || rest->next == rest->end))
        runtime_fail(parser->arena->runtime, FAILURE_INPUT, "missing-value",
                     "%s needs a value; write %s=%s", argument, argument, value_name);
    const char *value = equals ? equals + 1 : *rest->next++;
    return arena_text(parser->arena, value, strlen(value));
}

static void check_value(Parser *parser, const char *flag, const char *value, const char *problem)
{
    if (problem)
        runtime_fail(parser->arena->runtime, FAILURE_INPUT, "bad-value", "%s=%.200s: %s", flag,
                     value, problem);
}

static void parse_flag(Parser *parser, Arguments *rest)
{
    Options *options = parser->options;
    const char *argument = respell_flag(*rest->next++);

    const Option *option = find_option(argument);
    if (option && option->parse) {
        const char *value = take_value(parser, argument, VALUE_OR_NEXT, option->value_name, rest);
        check_value(parser, option->flag, value, option->parse(parser, value));
        return;
    }
    if (option) {
        /* spirv-opt ignores an unneeded value only on a pass. --option=false must not mean yes. */
        const char *equals = strchr(argument, '=');
        if (equals)
            check_value(parser, option->flag, equals + 1, "this flag takes no value");
        *(bool *)((char *)options + option->sets) = true;
        return;
    }
    for (const Relaxation *row = relaxations; row->flag; row++) {
        if (strcmp(argument, row->flag) == 0) {
            options->validator.relaxed |= row->rule;
            return;
        }
    }

    const Pass *pass = find_pass(argument, strcspn(argument, "="));
    if (!pass) {
        Spelling spelling = {.typed = argument};
        spvmend_list_flags(consider_flag, &spelling);
        runtime_fail(parser->arena->runtime, FAILURE_INPUT, "unknown-flag", UNKNOWN_FLAG, argument,
                     spelling.nearest);
    }
    const char *value = take_value(parser, argument, pass->syntax, pass->value_name, rest);
    if (value && pass->check_value)
        check_value(parser, pass->flag, value, pass->check_value(value));
    vec_push(parser->arena, options->calls, (PassCall){pass, value});
}

void parse_flags(Options *options, Arena *arena, const char *const *flags, size_t count)
{
    Parser parser = {options, arena};
    for (size_t i = 0; i < count; i++)
        if (!flags || !flags[i])
            runtime_fail(arena->runtime, FAILURE_INPUT, "null-argument", "a flag is NULL");
    for (Arguments rest = {flags, count ? flags + count : flags}; rest.next != rest.end;)
        parse_flag(&parser, &rest);

    const Environment *environment = options->validator.environment;
    bool native = options->settings.heap.native;
    options->settings.targets_vulkan = environment ? environment->is_vulkan : native;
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
    return options->calls.count || heap->native || has_heap_options(heap);
}
