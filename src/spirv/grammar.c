#include "spirv/grammar.h"

#include "support/runtime.h"

#include <string.h>

typedef struct {
    uint16_t first, count;
} Range;

#include "grammar_tables.inc"
#include "support/text.h"

static const GrammarEntry *search(Range range, uint32_t value)
{
    uint32_t low = range.first, high = low + range.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle].value == value)
            return &entries[middle];
        if (entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const GrammarEntry *find_opcode(uint32_t op)
{
    bool known = op < COUNT_OF(opcode_positions) && opcode_positions[op];
    return known ? &entries[opcode_positions[op] - 1] : NULL;
}

const GrammarEntry *find_enumerant(OperandKind kind, uint32_t value)
{
    return search(kind_ranges[kind], value);
}

const GrammarEntry *find_extended(ExtSet set, uint32_t number)
{
    return (uint32_t)set < COUNT_OF(set_ranges) ? search(set_ranges[set], number) : NULL;
}

uint32_t operand_at(uint32_t op, Role role)
{
    const GrammarEntry *entry = find_opcode(op);
    for (uint32_t i = 0; entry && i < entry->operand_count; i++)
        if (grammar_operands[entry->operands + i].role == role)
            return i;
    return NO_OPERAND;
}

Category category_of(OperandKind kind)
{
    return (Category)categories[kind];
}

const char *grammar_name(uint32_t offset)
{
    return &names[offset];
}

static const char *entry_name(const GrammarEntry *entry)
{
    return entry ? grammar_name(entry->name) : "(unknown)";
}

const char *opcode_name(uint32_t op)
{
    return entry_name(find_opcode(op));
}

const char *enumerant_name(OperandKind kind, uint32_t value)
{
    return entry_name(find_enumerant(kind, value));
}

ExtSet ext_set_named(const char *name)
{
    if (strcmp(name, "GLSL.std.450") == 0)
        return SET_GLSL;
    if (strcmp(name, "OpenCL.std") == 0)
        return SET_OPENCL;
    if (strcmp(name, "OpenCL.DebugInfo.100") == 0)
        return SET_OPENCL_DEBUG;
    if (strcmp(name, "DebugInfo") == 0)
        return SET_OLD_DEBUG;
    if (starts_with(name, "NonSemantic.Shader.DebugInfo."))
        return SET_SHADER_DEBUG;
    return starts_with(name, "NonSemantic.") ? SET_NON_SEMANTIC : SET_OTHER;
}

bool set_takes_only_ids(const char *name)
{
    /* SPV_KHR_non_semantic_info demands this of its sets. The others' grammars show it. */
    if (starts_with(name, "NonSemantic."))
        return true;
    static const char sets[][48] = {"GLSL.std.450",
                                    "SPV_AMD_gcn_shader",
                                    "SPV_AMD_shader_ballot",
                                    "SPV_AMD_shader_explicit_vertex_parameter",
                                    "SPV_AMD_shader_trinary_minmax",
                                    "TOSA.001000.1",
                                    "Arm.MotionEngine.100"};
    for (uint32_t i = 0; i < COUNT_OF(sets); i++)
        if (strcmp(name, sets[i]) == 0)
            return true;
    return false;
}
