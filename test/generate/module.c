/* Writes instructions into the sections of a module, and joins those. */
#include "generator.h"

Id new_id(Generator *g)
{
    return g->bound++;
}

void extend(Generator *g, Section section, uint32_t start, const uint32_t *words, uint32_t count)
{
    append_words(g->arena, &g->sections[section], words, count);
    g->sections[section].items[start] += count << 16;
}

void put(Generator *g, Section section, SpvOp opcode, const uint32_t *words, uint32_t count)
{
    vec_push(g->arena, g->sections[section], 1u << 16 | opcode);
    extend(g, section, g->sections[section].count - 1, words, count);
}

void put_named(Generator *g, Section section, SpvOp opcode, const uint32_t *words, uint32_t count,
               const char *text)
{
    uint32_t start = g->sections[section].count, length = (uint32_t)strlen(text);
    uint32_t *packed = arena_array(g->arena, uint32_t, length / 4 + 1);
    for (uint32_t i = 0; i < length; i++)
        packed[i / 4] |= (uint32_t)text[i] << i % 4 * 8;
    put(g, section, opcode, words, count);
    extend(g, section, start, packed, length / 4 + 1);
}

static Id put_result(Generator *g, Section section, SpvOp opcode, Id type, const uint32_t *words,
                     uint32_t count)
{
    uint32_t start = g->sections[section].count;
    Id id = new_id(g);
    put(g, section, opcode, &type, type != 0);
    extend(g, section, start, &id, 1);
    extend(g, section, start, words, count);
    return id;
}

void annotate(Generator *g, const uint32_t *words, uint32_t count)
{
    put(g, SECTION_DECORATIONS, SpvOpDecorate, words, count);
}

Id declare_new(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count)
{
    return put_result(g, SECTION_GLOBALS, opcode, type, words, count);
}

Id declare(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count)
{
    Words key = {0};
    append_words(g->arena, &key, WORDS(opcode, type));
    append_words(g->arena, &key, words, count);
    uint32_t number = intern_words(g->arena, &g->declarations, key);
    if (number == g->declared.count)
        vec_push(g->arena, g->declared, declare_new(g, opcode, type, words, count));
    return g->declared.items[number];
}

Id global_variable(Generator *g, SpvStorageClass storage, Id pointee, Id initializer)
{
    uint32_t operands[] = {storage, initializer};
    Id pointer = pointer_to(g, storage, pointee);
    Id id = declare_new(g, SpvOpVariable, pointer, operands, initializer ? 2 : 1);
    vec_push(g->arena, g->interface, id);
    return id;
}

void act(Generator *g, SpvOp opcode, const uint32_t *words, uint32_t count)
{
    put(g, SECTION_BODY, opcode, words, count);
}

Id compute(Generator *g, SpvOp opcode, Id type, const uint32_t *words, uint32_t count)
{
    return put_result(g, SECTION_BODY, opcode, type, words, count);
}

void start_block(Generator *g, Id label)
{
    act(g, SpvOpLabel, &label, 1);
    g->block = label;
}

static const SpvCapability capabilities[] = {
    SpvCapabilityShader,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStoragePushConstant16,
    SpvCapabilityImageQuery,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityRuntimeDescriptorArray,
    SpvCapabilityShaderNonUniform,
};

void start_module(Generator *g)
{
    g->bound = 1;
    for (uint32_t i = 0; i < COUNT_OF(capabilities); i++)
        put(g, SECTION_HEAD, SpvOpCapability, WORDS(capabilities[i]));
    choose_stage(g);
    g->glsl = new_id(g);
    put_named(g, SECTION_HEAD, SpvOpExtInstImport, &g->glsl, 1, "GLSL.std.450");
    g->void_type = declare(g, SpvOpTypeVoid, 0, NULL, 0);
    start_debug(g);
    put(g, SECTION_HEAD, SpvOpMemoryModel, WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
}

Words finish_module(Generator *g)
{
    enum { VERSION = 0x10600, DXC = 14 << 16 };
    Words module = {0};
    append_words(g->arena, &module,
                 WORDS(SpvMagicNumber, VERSION, has(g, WITH_RAW_FORM) ? DXC : 0, g->bound, 0));
    for (Section section = 0; section < SECTION_BODY; section++)
        append_words(g->arena, &module, g->sections[section].items, g->sections[section].count);
    return module;
}
