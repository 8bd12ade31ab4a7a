#include "module/module.h"
#include "driver/flags/table.h"

static void compact_ids(Module *m)
{
    m->compact_ids = true;
    m->output_ids = NULL;
}

/* The reader has done it, so the flag only has to make the module be written anew. */
static void flatten_decorations(Module *m)
{
    (void)m;
}

const Pass module_passes[] = {
    {"--strip-debug", "remove names, source text, lines and debug records", .run = strip_debug},
    {"--strip-nonsemantic", "remove NonSemantic instructions and reflection decorations",
     .run = strip_nonsemantic, .promise = PROMISE_BUT_PRINTS},
    {"--strip-reflect", "the older name of --strip-nonsemantic", .run = strip_nonsemantic,
     .promise = PROMISE_BUT_PRINTS},
    {"--trim-capabilities", "remove capabilities and extensions that nothing needs",
     .run = trim_capabilities},
    {"--spread-volatile-semantics", "make reads volatile of built-ins that can change",
     .run = spread_volatile_semantics},
    {"--replace-invalid-opcode", "replace derivatives and barriers that the stage cannot run",
     .run = replace_invalid_opcodes, .promise = PROMISE_NOTHING},
    {"--set-spec-const-default-value", "set the defaults of specialization constants",
     .run_with = set_spec_defaults, .syntax = VALUE_OR_NEXT, .value_name = "\"ID:VALUE ...\"",
     .check_value = check_spec_defaults, .promise = PROMISE_NOTHING},
    {"--freeze-spec-const", "turn specialization constants into their defaults",
     .run = freeze_spec_constants, .promise = PROMISE_WITH_DEFAULTS},
    {"--fold-spec-const-op-composite", "fold specialization expressions of plain constants",
     .run = fold_spec_constants},
    {"--upgrade-memory-model", "move from the GLSL450 memory model to Vulkan's",
     .run = upgrade_memory_model},
    {"--graphics-robust-access", "clamp each index of each access chain", .run = clamp_indices,
     .promise = PROMISE_IN_BOUNDS},
    {"--amd-ext-to-khr", "replace AMD's ballot, GCN and trinary instructions with standard ones",
     .run = replace_amd_extensions, .promise = PROMISE_NOTHING},
    {"--relax-float-ops", "mark 32-bit float operations RelaxedPrecision",
     .run = relax_float_operations},
    {"--convert-relaxed-to-half", "do RelaxedPrecision arithmetic in 16-bit floats",
     .run = convert_relaxed_to_half, .promise = PROMISE_NOTHING},
    {"--compact-ids", "number ids from 1 without gaps", .run = compact_ids},
    {"--canonicalize-ids", "number ids by content, so that modules compress well together",
     .run = canonicalize_ids},
    {"--flatten-decorations", "replace decoration groups with plain decorations",
     .run = flatten_decorations},
    {"--fix-opextinst-opcodes", "use OpExtInstWithForwardRefsKHR just where it is needed",
     .run = fix_extended_opcodes},
    {"--unify-const", "merge equal constants", .run = unify_constants},
    {"--remove-duplicates", "merge equal types, decorations, capabilities and imports",
     .run = remove_duplicates},
    {"--modify-maximal-reconvergence", "add or remove maximal reconvergence in all entry points",
     .run_with = modify_maximal_reconvergence, .syntax = VALUE_REQUIRED, .value_name = "add|remove",
     .check_value = check_reconvergence_action, .promise = PROMISE_NOTHING},
    {"--remove-dont-inline", "let DontInline functions be inlined", .run = remove_dont_inline},
    {"--workaround-1209", "replace OpUnreachable in loops, which some drivers mishandle",
     .run = avoid_unreachable_in_loops},
    {0},
};
