#include "driver/warnings.h"

#define PREFIX "-Wno-"

static const Option general_flags[] = {
    {"-Werror", "make each warning an error", SWITCH(WarningOptions, are_errors)},
    {"-w", "give no warnings, even under -Werror", SWITCH(WarningOptions, are_off)},
    {0},
};

/* Every code that the library reports as a warning. A test compares this with the source. */
static const struct {
    const char *flag, *help;
} warnings[] = {
    {PREFIX "check-cannot-tell", "silence: --check reaches no verdict"},
    {PREFIX "coherence-assumed", "silence: a heap resource is taken to be coherent"},
    {PREFIX "heap-counters-not-named", "silence: no flag names the counters of a heap"},
    {PREFIX "heap-left-emulated", "silence: a heap stays on descriptor sets"},
    {PREFIX "heap-marks-lost", "silence: NonUniform marks may have been lost"},
    {PREFIX "heap-not-found", "silence: a heap flag finds no heap"},
    {PREFIX "inline-budget", "silence: calls stay, because the module has grown too much"},
    {PREFIX "interface-specialized-length", "silence: an array of open length stays whole"},
    {PREFIX "loop-growth-limit", "silence: a loop pass stops early"},
    {PREFIX "no-such-binding", "silence: a flag names a binding that the module lacks"},
    {PREFIX "no-such-constant", "silence: the same for a specialization constant"},
    {PREFIX "no-such-set", "silence: the same for a descriptor set"},
    {PREFIX "not-validated", "silence: SPIRV-Tools is not there to validate the output"},
    {PREFIX "nothing-printed", "silence: --print-after or --print-function matches nothing"},
    {PREFIX "opcode-replaced", "silence: an instruction that the stage cannot run is replaced"},
    {PREFIX "sampled-image-nothing-to-combine", "silence: a binding holds no single image"},
    {PREFIX "stages-not-linked", "silence: --link-stages cannot match up two stages"},
    {PREFIX "unknown-instruction", "silence: a function with an unknown opcode stays as it is"},
    {PREFIX "unroll-budget", "silence: a loop is too large to unroll"},
    {PREFIX "untyped-not-possible", "silence: memory keeps its typed pointers"},
};

_Static_assert(sizeof warnings / sizeof *warnings <= 32, "each has a bit of a uint32_t");

void list_warning_flags(size_t offset, OptionVisitor *visit, void *user)
{
    const char *group = "Warnings";
    list_options(group, general_flags, offset, visit, user);
    for (uint32_t i = 0; i < COUNT_OF(warnings); i++)
        visit(user, &(Option){warnings[i].flag, warnings[i].help, .set = set_bit,
                              .field = offset + offsetof(WarningOptions, silenced),
                              .number = 1u << i, .group = group});
}

static uint32_t bit_of(const char *code)
{
    for (uint32_t i = 0; i < COUNT_OF(warnings); i++)
        if (strcmp(warnings[i].flag + strlen(PREFIX), code) == 0)
            return 1u << i;
    return 0;
}

bool is_warning_code(const char *code)
{
    return bit_of(code) != 0;
}

bool is_silenced(const WarningOptions *options, const char *code)
{
    return options->are_off || options->silenced & bit_of(code);
}
