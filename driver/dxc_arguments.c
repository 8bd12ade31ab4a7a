/* Divides DXC's arguments into those for its front end and the flags for our passes. */
#include "driver/dxc.h"

#include "support/text.h"
#include "text/dxc_options.h"
#include "text/wide.h"
#include "text/words.h"

typedef struct {
    Arena *arena;
    const char *last[DXC_KIND_COUNT]; /* the value that each option had last, or NULL */
    const char *recipe;               /* ours for the last -O option, or NULL without one */
    bool has_native_heaps;
    Strings for_dxc;
    Strings own_flags; /* those of spvmend that stand among DXC's */
    Strings flags;     /* the translation */
} Translation;

static void add_words(Arena *arena, Strings *strings, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vec_push(arena, *strings, arena_text(arena, words[i], strlen(words[i])));
}

static void add_flag(Translation *t, const char *flag)
{
    vec_push(t->arena, t->flags, flag);
}

typedef struct {
    const char *word;
    bool takes_next;
} Search;

static void match_flag(void *user, const spvmend_flag *flag)
{
    Search *search = user;
    search->takes_next |=
        flag->syntax == SPVMEND_VALUE_OR_NEXT && strcmp(search->word, flag->name) == 0;
}

static DxcArgument read_argument(const char *const *words, size_t left)
{
    DxcArgument argument = read_dxc_argument(words, left);
    Search search = {.word = words[0]};
    if (argument.kind == DXC_FOREIGN && left > 1)
        spvmend_list_flags(match_flag, &search);
    argument.word_count += search.takes_next;
    return argument;
}

static void note_argument(Translation *t, DxcArgument argument)
{
    t->last[argument.kind] = argument.value;
    if (argument.kind == DXC_NO_OPTIMIZATION)
        t->recipe = "-O0";
    else if (argument.kind == DXC_OPTIMIZATION)
        t->recipe = "-O";
    else if (argument.kind == DXC_FOREIGN && starts_with(argument.value, "-O"))
        t->recipe = argument.value;
    else if (argument.kind == DXC_NATIVE_HEAP || argument.kind == DXC_EMULATED_HEAP)
        t->has_native_heaps = argument.kind == DXC_NATIVE_HEAP;
}

static bool makes_module(const Translation *t)
{
    return t->last[DXC_SPIRV] && !t->last[DXC_RAW] && !t->last[DXC_NO_MODULE] && !t->last[DXC_HELP]
           && !t->last[DXC_DEPENDENCIES] && !t->last[DXC_DEPENDENCY_FILE]
           && !starts_with(t->last[DXC_PROFILE], "rootsig");
}

/* Returns whether DXC gets the argument too. */
static bool take_argument(Translation *t, DxcArgument argument)
{
    switch (argument.kind) {
    case DXC_FOREIGN:
        /* The recipe and legalization have their place among the passes already. */
        if (!starts_with(argument.value, "-O") && strcmp(argument.value, "--legalize-hlsl") != 0)
            add_words(t->arena, &t->own_flags, argument.words, argument.word_count);
        return false;
    case DXC_DISABLE_WARNING:
        if (!is_warning_code(argument.value))
            return true;
        add_words(t->arena, &t->own_flags, argument.words, argument.word_count);
        return false;
    case DXC_RESOURCE_STRIDE:
    case DXC_SAMPLER_STRIDE:
        return false;
    case DXC_NATIVE_HEAP:  /* DXC's own native heaps lose the resources that travel */
    case DXC_MEMORY_MODEL: /* and its upgrade loses their coherence */
        return !makes_module(t);
    default:
        return true;
    }
}

static const Environment *environment_for(const char *name)
{
    if (!name)
        return find_environment("vulkan1.0");
    if (strcmp(name, "universal1.5") == 0)
        return find_environment("spv1.5");
    if (strcmp(name, "vulkan1.1spirv1.4") == 0)
        return find_environment("vulkan1.1spv1.4");
    /* DXC refuses a wrong name in its own words. One that it takes is newer than all of ours. */
    return find_environment(name) ? find_environment(name) : find_environment("vulkan1.4");
}

static void require_spirv_1_3(const Translation *t, const Environment *environment,
                              const char *option)
{
    if (environment->spirv_minor < 3)
        runtime_fail(
            t->arena->runtime, FAILURE_INPUT, "environment-too-old",
            "%s needs SPIR-V 1.3, which %s lacks; pass -fspv-target-env=vulkan1.1 or later", option,
            environment->name);
}

static void add_validation(Translation *t)
{
    const Environment *environment = environment_for(t->last[DXC_ENVIRONMENT]);
    if (t->has_native_heaps)
        require_spirv_1_3(t, environment, "-fspv-use-descriptor-heap");
    if (t->last[DXC_MEMORY_MODEL])
        require_spirv_1_3(t, environment, "-fspv-use-vulkan-memory-model");
    add_flag(t, arena_format(t->arena, "--target-env=%s", environment->name));
    if (t->last[DXC_SCALAR_LAYOUT])
        add_flag(t, "--scalar-block-layout");
    else if (!t->last[DXC_GL_LAYOUT])
        add_flag(t, "--relax-block-layout");
    /* DXC never validates a library that is only meant for linking. */
    const char *profile = t->last[DXC_PROFILE];
    if (t->last[DXC_NO_VALIDATION] || (profile && strcmp(profile, "lib_6_x") == 0))
        add_flag(t, "--skip-validation");
}

static void add_options(Translation *t)
{
    /* A flag that ends in an equals sign takes the option's value. */
    static const struct {
        DxcKind kind;
        const char *flag;
    } plain[] = {
        {DXC_PRESERVE_BINDINGS, "--preserve-bindings"},
        {DXC_PRESERVE_INTERFACE, "--preserve-interface"},
        {DXC_STRICT_FLOATS, "--float-math=strict"},
        {DXC_PRINT_ALL, "--print-all"},
        {DXC_RESOURCE_STRIDE, "--resource-heap-stride="},
        {DXC_SAMPLER_STRIDE, "--sampler-heap-stride="},
        {DXC_WARNINGS_FAIL, "-Werror"},
        {DXC_NO_WARNINGS, "-w"},
    };
    for (uint32_t i = 0; i < COUNT_OF(plain); i++)
        if (t->last[plain[i].kind])
            add_flag(t, arena_format(t->arena, "%s%s", plain[i].flag, t->last[plain[i].kind]));
    if (t->has_native_heaps)
        add_flag(t, "--descriptor-heap");
    /* DXC moves to the Vulkan memory model by itself where a capability needs that. The safe guess
     * about coherence is then one that the user can do nothing about. */
    add_flag(t, "-Wno-coherence-assumed");
}

static void add_listed_passes(Translation *t, const char *list)
{
    for (list += strspn(list, ","); *list; list += strspn(list, ",")) {
        size_t length = strcspn(list, ",");
        add_flag(t, arena_text(t->arena, list, length));
        list += length;
    }
}

static void add_passes(Translation *t)
{
    bool optimizes = !t->recipe || strcmp(t->recipe, "-O0") != 0;
    const char *list = t->last[DXC_PASS_LIST];
    bool has_list = optimizes && list && list[strspn(list, ",")];
    if (t->last[DXC_PACK_SIGNATURE])
        add_flag(t, "--split-interface-variables");
    /* An array can be flattened well only once its indices are constants. */
    add_flag(t, optimizes || t->last[DXC_FLATTEN_ARRAYS] ? "--legalize-hlsl" : "-O0");
    if (t->last[DXC_FLATTEN_ARRAYS]) {
        add_flag(t, "--replace-desc-array-access-using-var-index");
        add_flag(t, "--descriptor-array-scalar-replacement");
        add_flag(t, "--eliminate-dead-code-aggressive");
    }
    if (t->last[DXC_REDUCE_LOADS])
        add_flag(t, "--reduce-load-size=1.1");
    if (has_list)
        add_listed_passes(t, list);
    else if (optimizes)
        add_flag(t, t->recipe ? t->recipe : "-O");
}

/* DXC reads this one in hexadecimal, and takes bounds that --max-id-bound refuses as too low. */
static void set_id_bound(const Translation *t, Options *options)
{
    uint32_t bound = 0;
    if (t->last[DXC_MAX_ID]
        && parse_unsigned(arena_format(t->arena, "0x%s", t->last[DXC_MAX_ID]), &bound))
        options->settings.max_id_bound = bound;
}

static void configure(Translation *t, Options *options)
{
    add_validation(t);
    add_options(t);
    add_passes(t);
    set_id_bound(t, options);
    options->text_extras = (t->last[DXC_LISTING_COLOUR] ? TEXT_COLOUR : 0)
                           | (t->last[DXC_LISTING_OFFSETS] ? TEXT_OFFSETS : 0);
    options->settings.source.stands_in = true;
    options->settings.source.inverts_y = t->last[DXC_INVERT_Y] != NULL;
    parse_flags(options, t->arena, t->flags.items, t->flags.count);
    parse_flags(options, t->arena, t->own_flags.items, t->own_flags.count);
    if (t->last[DXC_MEMORY_MODEL])
        parse_flags(options, t->arena, (const char *[]){"--upgrade-memory-model"}, 1);
}

static void stop_after_code_generation(Translation *t)
{
    /* Where extensions are listed, the option that DXC no longer sees would have allowed one. */
    if (t->last[DXC_MEMORY_MODEL] && t->last[DXC_EXTENSION])
        vec_push(t->arena, t->for_dxc, "-fspv-extension=SPV_KHR_vulkan_memory_model");
    vec_push(t->arena, t->for_dxc, "-fcgl");
    vec_push(t->arena, t->for_dxc, "-Vd");
}

static const spvmend_dxc_call *make_call(Translation *t)
{
    size_t count = t->for_dxc.count;
    const wchar_t **wide = arena_array(t->arena, const wchar_t *, count + 1);
    for (size_t i = 0; i < count; i++)
        wide[i] = wide_from_utf8(t->arena, t->for_dxc.items[i]);
    vec_push(t->arena, t->for_dxc, NULL);
    spvmend_dxc_call call = {makes_module(t), count, t->for_dxc.items, wide};
    return arena_copy(t->arena, &call, sizeof call);
}

const spvmend_dxc_call *translate_dxc_arguments(Options *options, Arena *arena,
                                                const char *const *words, size_t count)
{
    Translation t = {.arena = arena};
    Vec(DxcArgument) arguments = {0};
    for (size_t at = 0; at < count; at += vec_last(arguments).word_count) {
        vec_push(arena, arguments, read_argument(words + at, count - at));
        note_argument(&t, vec_last(arguments));
    }
    /* A build system lists dependencies or preprocesses with the options that it compiles with,
     * so ours are taken out of those commands too. */
    bool is_untouched = !t.last[DXC_SPIRV] || t.last[DXC_RAW];
    for (uint32_t i = 0; i < arguments.count; i++)
        if (is_untouched || take_argument(&t, arguments.items[i]))
            add_words(arena, &t.for_dxc, arguments.items[i].words, arguments.items[i].word_count);
    if (makes_module(&t)) {
        configure(&t, options);
        stop_after_code_generation(&t);
    }
    return make_call(&t);
}
