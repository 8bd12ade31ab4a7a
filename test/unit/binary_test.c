/* The reader and the writer, over every opcode in the grammar. */
#include "analysis/effects.h"
#include "fixture.h"
#include "ir/edit.h"

/* The instructions that give a module its structure, and so cannot be made up one at a time. */
static const char skeleton[] =
    "OpCapability Shader OpExtension \"SPV_EXT_descriptor_heap\"\n"
    "OpExtension \"SPV_KHR_relaxed_extended_instruction\"\n"
    "%glsl = OpExtInstImport \"GLSL.std.450\" %extra = OpExtInstImport \"NonSemantic.Extra\"\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1 OpExecutionModeId %main LocalSizeId %one %one %one\n"
    "%file = OpString \"a.hlsl\" OpSource HLSL 660 %file \"a\" OpSourceContinued \"b\"\n"
    "OpSourceExtension \"c\" OpName %block \"block\" OpMemberName %block 0 \"member\"\n"
    "OpModuleProcessed \"d\"\n"
    "OpDecorate %block Block OpDecorateId %block ArrayStrideIdEXT %one\n"
    "OpDecorateString %block UserSemantic \"e\" OpMemberDecorate %block 0 Offset 0\n"
    "OpMemberDecorateIdEXT %block 0 OffsetIdEXT %one\n"
    "OpMemberDecorateString %block 0 UserSemantic \"f\"\n"
    "%void = OpTypeVoid %uint = OpTypeInt 32 0 %one = OpConstant %uint 1\n"
    "%two = OpSpecConstantOp %uint IAdd %one %one\n"
    "OpTypeForwardPointer %link PhysicalStorageBuffer %block = OpTypeStruct %link\n"
    "%link = OpTypePointer PhysicalStorageBuffer %block\n"
    "%signature = OpTypeFunction %void %uint %undefined = OpUndef %uint\n"
    "%ahead = OpExtInstWithForwardRefsKHR %void %extra 1 %ahead\n"
    "%main = OpFunction %void None %signature %parameter = OpFunctionParameter %uint\n"
    "%entry = OpLabel OpLine %file 1 2 %call = OpFunctionCall %void %main %one OpNoLine\n"
    "OpSelectionMerge %header None OpSwitch %one %header 5 %header\n"
    "%header = OpLabel %phi = OpPhi %uint %one %entry %least %latch\n"
    "OpLoopMerge %exit %latch None OpBranch %latch\n"
    "%latch = OpLabel %least = OpExtInst %uint %glsl UMin %phi %two\n"
    "OpBranchConditional %undefined %header %exit 1 2\n"
    "%exit = OpLabel OpReturn OpFunctionEnd\n";

static bool has_opcode(Words words, uint32_t op)
{
    for (uint32_t at = 5; at < words.count; at += words.items[at] >> 16)
        if ((words.items[at] & 0xffff) == op)
            return true;
    return false;
}

static bool has_inst(Words words, const uint32_t *inst)
{
    for (uint32_t at = 5; at < words.count; at += words.items[at] >> 16)
        if (words.items[at] == inst[0] && !memcmp(&words.items[at], inst, (inst[0] >> 16) * 4))
            return true;
    return false;
}

/* The writer may reorder what SPIR-V leaves unordered. */
static void assert_round_trip(Words input)
{
    Words output = write_module(fixture_read(input), &fixture.arena);
    for (uint32_t at = 5; at < input.count; at += input.items[at] >> 16)
        ck_assert_msg(has_inst(output, &input.items[at]), "%s at word %u is lost",
                      opcode_name(input.items[at] & 0xffff), at);
    ck_assert_uint_eq(output.count, input.count);
}

START_TEST(the_structure_of_a_module_survives)
{
    assert_round_trip(fixture_assemble(skeleton));
}
END_TEST

/* No mask or literal has the number of VALUE. */
enum { VOID = 1, UINT, SIGNATURE, MAIN, LABEL, RESULT, LITERAL = 77, VALUE = 90, BOUND };

static void emit(Words *words, uint32_t op, const uint32_t *operands, uint32_t count)
{
    vec_push(&fixture.arena, *words, (count + 1) << 16 | op);
    append_words(&fixture.arena, words, operands, count);
}

/* One of each operand, optional ones too, and every bit of a mask. */
static void make_up_operands(Words *words, const GrammarEntry *entry)
{
    for (uint32_t i = 0; i < entry->operand_count; i++) {
        OperandKind kind = grammar_operands[entry->operands + i].kind;
        Category category = category_of(kind);
        uint32_t at = words->count;
        bool is_id = category == CATEGORY_ID || category == CATEGORY_PAIR;
        vec_push(&fixture.arena, *words,
                 is_id                          ? VALUE
                 : category == CATEGORY_LITERAL ? LITERAL
                                                : 0);
        if (category == CATEGORY_PAIR)
            vec_push(&fixture.arena, *words, kind == KIND_PairIdRefIdRef ? VALUE : LITERAL);
        if (category == CATEGORY_VALUE && find_enumerant(kind, 0))
            make_up_operands(words, find_enumerant(kind, 0));
        for (uint32_t bit = 1; category == CATEGORY_MASK && bit; bit <<= 1)
            if (find_enumerant(kind, bit)) {
                words->items[at] |= bit;
                make_up_operands(words, find_enumerant(kind, bit));
            }
    }
}

static Words module_around(const GrammarEntry *entry)
{
    Words operands = {0}, words = {0};
    if (entry->traits & TRAIT_TYPED)
        vec_push(&fixture.arena, operands, UINT);
    if (entry->traits & TRAIT_RESULT)
        vec_push(&fixture.arena, operands, RESULT);
    make_up_operands(&operands, entry);
    bool is_declaration = entry->traits & (TRAIT_TYPE | TRAIT_CONSTANT);

    append_words(&fixture.arena, &words, WORDS(SpvMagicNumber, SPIRV_VERSION(1, 6), 0, BOUND, 0));
    emit(&words, SpvOpMemoryModel, WORDS(0, 1));
    emit(&words, SpvOpTypeVoid, WORDS(VOID));
    emit(&words, SpvOpTypeInt, WORDS(UINT, 32, 0));
    emit(&words, SpvOpConstant, WORDS(UINT, VALUE, 1));
    emit(&words, SpvOpTypeFunction, WORDS(SIGNATURE, VOID));
    if (is_declaration)
        emit(&words, entry->value, operands.items, operands.count);
    emit(&words, SpvOpFunction, WORDS(VOID, MAIN, 0, SIGNATURE));
    emit(&words, SpvOpLabel, WORDS(LABEL));
    if (!is_declaration)
        emit(&words, entry->value, operands.items, operands.count);
    if (!is_terminator(entry->value))
        emit(&words, SpvOpReturn, NULL, 0);
    emit(&words, SpvOpFunctionEnd, NULL, 0);
    return words;
}

/* The reader drops the first and flattens decoration groups, which has a pass test. */
static bool is_read_away(uint32_t op)
{
    return op == SpvOpNop || (op >= SpvOpDecorationGroup && op <= SpvOpGroupMemberDecorate);
}

START_TEST(every_other_opcode_survives)
{
    Words structural = fixture_assemble(skeleton);
    uint32_t tried = 0;
    for (uint32_t op = 0; op <= 0xffff; op++) {
        if (!find_opcode(op) || has_opcode(structural, op) || is_read_away(op))
            continue;
        if (setjmp(fixture.runtime.escape))
            ck_abort_msg("%s", fixture.last_message);
        assert_round_trip(module_around(find_opcode(op)));
        const Inst *made = def(&fixture.module, RESULT);
        for (uint32_t i = 0; made && made->op == op && i < made->count; i++)
            ck_assert_msg(is_id_arg(made, i) == (made->args[i] == VALUE),
                          "operand %u of %s is misread", i, opcode_name(op));
        tried++;
    }
    ck_assert_uint_gt(tried, 700);
}
END_TEST

START_TEST(an_unknown_opcode_is_kept_and_pins_its_words)
{
    Words words = module_around(find_opcode(SpvOpSNegate));
    uint32_t *negation = &words.items[words.count - 6];
    *negation |= 0xfff0;
    assert_round_trip(words);
    ck_assert_str_eq(fixture.last_code, "unknown-instruction");
    ck_assert(is_pinned(&fixture.module, VALUE) && !is_pinned(&fixture.module, SIGNATURE));
    ck_assert(fixture.module.first_function->frozen);
}
END_TEST

static const struct {
    const char *blocks, *complaint;
} broken[] = {
    {"%a = OpLabel %x = OpIAdd %uint %one %nowhere OpReturn", "never defined"},
    {"%a = OpLabel %x = OpIAdd %uint %one %x OpReturn", "defined later"},
    {"%a = OpLabel %x = OpIAdd %one %one %one OpReturn", "not a type"},
    {"%a = OpLabel %x = OpIAdd %uint %a %one OpReturn", "is a label"},
    {"%a = OpLabel OpBranch %one", "not a label"},
    {"%a = OpLabel %b = OpLabel OpReturn", "no terminator"},
    {"%a = OpLabel OpReturn OpReturn", "outside any block"},
    {"%a = OpLabel %x = OpFunctionCall %void %main %one OpReturn", "parameters"},
    {"%a = OpLabel OpSelectionMerge %one None OpBranch %a", "does not name a block"},
};

START_TEST(a_broken_function_is_refused)
{
    if (!setjmp(fixture.runtime.escape)) {
        fixture_function(broken[_i].blocks);
        ck_abort_msg("accepted");
    }
    ck_assert_msg(strstr(fixture.last_message, broken[_i].complaint), "%s", fixture.last_message);
}
END_TEST

START_TEST(a_module_cut_anywhere_is_refused)
{
    static Words words;
    words = fixture_assemble(skeleton);
    while (words.count--)
        if (!setjmp(fixture.runtime.escape)) {
            fixture_read(words);
            /* Until the entry point is declared, a prefix is a module in its own right. */
            ck_assert_uint_eq(fixture.module.entry_points.count, 0);
        }
    ck_assert_uint_gt(fixture.runtime.error_count, 150);
}
END_TEST

void add_tests(TCase *tests)
{
    use_fixture(tests);
    tcase_add_test(tests, the_structure_of_a_module_survives);
    tcase_add_test(tests, every_other_opcode_survives);
    tcase_add_test(tests, an_unknown_opcode_is_kept_and_pins_its_words);
    tcase_add_loop_test(tests, a_broken_function_is_refused, 0, COUNT_OF(broken));
    tcase_add_test(tests, a_module_cut_anywhere_is_refused);
}
