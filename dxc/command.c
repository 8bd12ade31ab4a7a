/* Takes the files out of the command line. The library translates the rest. */
#include "dxc/command.h"

#include "support/text.h"

void require_success(const Command *command, spvmend_status status)
{
    if (status != SPVMEND_OK)
        runtime_escape(command->arena->runtime, FAILURE_INPUT);
}

typedef Vec(DxcArgument) Arguments;

static Arguments read_arguments(Arena *arena, const char *const *words, size_t count)
{
    Arguments arguments = {0};
    for (size_t at = 0; at < count; at += vec_last(arguments).word_count) {
        DxcArgument argument = read_dxc_argument(words + at, count - at);
        if (strcmp(words[at], "--heap-report") == 0 && at + 1 < count)
            argument.word_count++;
        vec_push(arena, arguments, argument);
    }
    return arguments;
}

static void add_argument(Command *command, Strings *strings, DxcArgument argument)
{
    for (size_t i = 0; i < argument.word_count; i++)
        vec_push(command->arena, *strings, argument.words[i]);
}

static void take_heap_report(Command *command, DxcArgument argument)
{
    const char *equals = strchr(argument.words[0], '=');
    command->heap_report = argument.word_count > 1 ? argument.words[1] : equals ? equals + 1 : "";
    if (!*command->heap_report)
        give_up(command, "missing-value", "--heap-report needs a value; write --heap-report=FILE");
    spvmend_enable_heap_report(command->context, true);
}

static bool is_about_dependencies(DxcKind kind)
{
    return kind == DXC_DEPENDENCIES || kind == DXC_DEPENDENCY_FILE;
}

static bool is_withheld(DxcKind kind)
{
    return kind == DXC_NATIVE_HEAP || kind == DXC_MEMORY_MODEL || kind == DXC_RESOURCE_STRIDE
           || kind == DXC_SAMPLER_STRIDE || kind == DXC_OBJECT_FILE;
}

/* Returns the words for the library. The options about dependencies go to `for_dxc` meanwhile:
 * whether DXC also compiles under them is for DXC to decide. */
static Strings take_own_arguments(Command *command, Arguments arguments)
{
    Strings rest = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        DxcArgument argument = arguments.items[i];
        if (strcmp(argument.words[0], "--heap-report") == 0
            || starts_with(argument.words[0], "--heap-report="))
            take_heap_report(command, argument);
        else
            add_argument(command, is_about_dependencies(argument.kind) ? &command->for_dxc : &rest,
                         argument);
        command->emits_text |= strcmp(argument.words[0], "--emit-text") == 0;
        if (is_withheld(argument.kind))
            add_argument(command, &command->withheld, argument);
    }
    return rest;
}

static bool is_for_code_generation(const Command *command, DxcKind kind)
{
    /* -Vn without -Fh is left for DXC to refuse. */
    return kind != DXC_OBJECT_FILE && kind != DXC_HEADER_FILE && kind != DXC_LISTING_FILE
           && kind != DXC_RAW && kind != DXC_NO_VALIDATION
           && !(kind == DXC_HEADER_VARIABLE && command->last[DXC_HEADER_FILE]);
}

static void take_front_end_arguments(Command *command, const spvmend_dxc_call *call)
{
    Arguments arguments = read_arguments(command->arena, call->arguments, call->count);
    command->for_dxc.count = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        DxcArgument argument = arguments.items[i];
        if (argument.kind == DXC_INPUT) /* only now is it told from the value of a flag of ours */
            command->last[DXC_INPUT] = argument.value;
        command->uses_preprocessor |=
            argument.kind == DXC_FORCED_INCLUDE
            || (argument.kind == DXC_DEFINE && strstr(argument.value, "combinedImageSampler"));
        if (is_for_code_generation(command, argument.kind))
            add_argument(command, &command->for_dxc, argument);
    }
    if (command->last[DXC_NO_VALIDATION])
        vec_push(command->arena, command->withheld, "-Vd");
}

void parse_dxc_command(Command *command, const char *const *words, size_t count)
{
    Strings expanded = expand_response_files(command, words, count);
    Arguments arguments = read_arguments(command->arena, expanded.items, expanded.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        command->last[arguments.items[i].kind] = arguments.items[i].value;
    if (!command->last[DXC_SPIRV] || command->last[DXC_RAW]) {
        command->for_dxc = expanded;
        return;
    }

    Strings rest = take_own_arguments(command, arguments);
    const spvmend_dxc_call *call = NULL;
    require_success(command,
                    spvmend_translate_dxc(command->context, rest.items, rest.count, &call));
    command->makes_module = call->needs_run;
    if (call->needs_run)
        take_front_end_arguments(command, call);
    else
        for (size_t i = 0; i < call->count; i++)
            vec_push(command->arena, command->for_dxc, call->arguments[i]);
}
