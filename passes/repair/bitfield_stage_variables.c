/* DXC gives each bitfield of a stage's input or output a variable of its own, and then counts
 * fields where the struct has words. As in DXIL, the fields that share a word travel packed in the
 * first of their variables.
 *
 *     %skin = OpCompositeConstruct %Skin %bone %weight %scale   =>   ... %Skin %bone %scale
 *
 * The module does not say how many fields a word holds. The types and the code's own accesses
 * mostly leave one way to deal the fields out, and otherwise that is an error. */
#include "repair/steps.h"

/* A set of positions among the fields, from before the first to after the last. */
typedef uint64_t Positions;
enum { MOST_FIELDS = 63, WORD_BITS = 32 };

/* The struct and the member that a chain or an extract ends at, as a key. 0 if there is none. */
static uint64_t member_key(const Module *m, const Inst *inst)
{
    bool is_chain = is_access_chain(inst);
    if ((!is_chain && inst->op != SpvOpCompositeExtract) || inst->count <= AT_AccessChain_Indexes)
        return 0;
    Id type = is_chain ? chain_base_type(m, inst) : type_of(m, extracted_from(m, inst));
    uint32_t member = 0;
    for (uint32_t i = AT_AccessChain_Indexes; i < inst->count; i++) {
        type = i > AT_AccessChain_Indexes ? element_type(m, type, member) : type;
        member = inst->args[i];
        if (is_chain && !constant_index(m, arg(m, inst, i), &member))
            member = 0;
    }
    return op_of(m, type) == SpvOpTypeStruct ? pair_key(type, member) : 0;
}

static void note_field(Bitfields *known, const Inst *inst)
{
    Module *m = known->m;
    const Inst *word = def(m, operand_named(m, inst, ROLE_Base));
    uint64_t key = member_key(m, word->op == SpvOpLoad ? accessed_pointer_def(m, word) : word);
    uint32_t offset = 0, width = 0;
    if (!key || !constant_index(m, operand_named(m, inst, ROLE_Offset), &offset)
        || !constant_index(m, operand_named(m, inst, ROLE_Count), &width) || offset >= WORD_BITS)
        return;
    map_add_bits(&m->scratch, &known->field_starts, key, 1u << offset);
    map_add_bits(&m->scratch, &known->field_bits, key, (uint32_t)(low_bits(width) << offset));
}

static void survey_fields(Bitfields *known)
{
    Module *m = known->m;
    known->is_surveyed = true;
    for_each_module_inst(m, inst) {
        if (is_bit_field_operation(inst->op))
            note_field(known, inst);
        else if (is_access_chain(inst) && member_key(m, inst))
            map_set(&m->scratch, &known->accessed_members, member_key(m, inst), true);
    }
}

typedef struct {
    uint32_t least, most;
} FieldCount;

static FieldCount fields_in(const Bitfields *known, Id type, uint32_t member)
{
    const Module *m = known->m;
    uint64_t key = pair_key(type, member);
    uint32_t starts = map_get(&known->field_starts, key), bits = map_get(&known->field_bits, key);
    Id held = element_type(m, type, member);
    if (op_of(m, held) != SpvOpTypeInt)
        return (FieldCount){1, 1};
    /* DXC reaches the fields of other widths by shifts, which tell nothing. */
    if (scalar_width(m, held) != WORD_BITS)
        return (FieldCount){1, MOST_FIELDS};
    if (!starts)
        return (FieldCount){1, map_get(&known->accessed_members, key) ? 1 : WORD_BITS};
    /* Each gap below a known field holds one more at least. */
    uint32_t gaps = count_bits(starts & ~1u & ~(bits << 1));
    return (FieldCount){count_bits(starts) + gaps, count_bits(starts) + count_bits(~bits)};
}

typedef struct {
    Bitfields *known;
    Id type;
    const Id *field_types;
    uint32_t field_count;
} Deal;

/* Where a member may end if it starts at field `start`. */
static Positions ends_of(const Deal *deal, uint32_t member, uint32_t start)
{
    FieldCount count = fields_in(deal->known, deal->type, member);
    Id held = element_type(deal->known->m, deal->type, member);
    Positions ends = 0;
    for (uint32_t end = start + 1; end <= deal->field_count && end - start <= count.most
                                   && deal->field_types[end - 1] == held;
         end++)
        ends |= end - start >= count.least ? (Positions)1 << end : 0;
    return ends;
}

/* For each member, the fields at which it may start in some deal that uses up all. NULL if there is
 * no such deal. */
static const Positions *find_starts(const Deal *deal)
{
    Module *m = deal->known->m;
    uint32_t members = element_count(m, deal->type);
    if (op_of(m, deal->type) != SpvOpTypeStruct || deal->field_count <= members
        || deal->field_count > MOST_FIELDS)
        return NULL;
    if (!deal->known->is_surveyed)
        survey_fields(deal->known);
    Positions *starts = arena_array(&m->scratch, Positions, members + 1);
    starts[0] = 1;
    for (uint32_t member = 0; member < members; member++)
        for (uint32_t start = 0; start < deal->field_count; start++)
            starts[member + 1] |= starts[member] >> start & 1 ? ends_of(deal, member, start) : 0;
    starts[members] &= (Positions)1 << deal->field_count;
    for (uint32_t member = members; member--;)
        for (uint32_t start = 0; start <= deal->field_count; start++)
            if (!(ends_of(deal, member, start) & starts[member + 1]))
                starts[member] &= ~((Positions)1 << start);
    return starts[0] ? starts : NULL;
}

/* The one field at which a member starts. */
static uint32_t start_of(const Deal *deal, const Positions *starts, uint32_t member, const Inst *at)
{
    Module *m = deal->known->m;
    uint32_t start = 0;
    while (!(starts[member] >> start & 1))
        start++;
    if (starts[member] != (Positions)1 << start)
        fail(m, at, "bitfield-stage-variable",
             "DXC gives each bitfield of '%s' a stage variable of its own, and the module does not "
             "tell which of them share a word; pass whole integers between stages, and unpack them "
             "in the shader",
             display_name(m, deal->type));
    return start;
}

static bool mend_input(Bitfields *known, Inst *construct)
{
    Module *m = known->m;
    Id *types = arena_array(&m->scratch, Id, construct->count);
    for (uint32_t i = 0; i < construct->count; i++)
        types[i] = type_of(m, arg(m, construct, i));
    Deal deal = {known, construct->type, types, construct->count};
    const Positions *starts = find_starts(&deal);
    if (!starts)
        return false;
    Words words = {0};
    for (uint32_t member = 0; member < element_count(m, deal.type); member++)
        vec_push(&m->scratch, words, arg(m, construct, start_of(&deal, starts, member, construct)));
    rewrite_inst(m, construct, SpvOpCompositeConstruct, words.items, words.count);
    return true;
}

/* DXC takes the fields out of an output's struct one after the other, by their numbers. */
static InstVec field_extracts(Module *m, const Inst *misfit)
{
    InstVec fields = {0};
    for_each_inst(misfit->block, inst)
        if (inst->op == SpvOpCompositeExtract && only_index(inst) == fields.count
            && extracted_from(m, inst) == extracted_from(m, misfit))
            vec_push(&m->scratch, fields, inst);
    return fields;
}

/* Each variable gets the whole word that its field lies in. */
static bool mend_output(Bitfields *known, const Inst *misfit)
{
    Module *m = known->m;
    InstVec fields = field_extracts(m, misfit);
    Id *types = arena_array(&m->scratch, Id, fields.count);
    for (uint32_t i = 0; i < fields.count; i++)
        types[i] = fields.items[i]->type;
    Deal deal = {known, type_of(m, extracted_from(m, misfit)), types, fields.count};
    const Positions *starts = find_starts(&deal);
    for (uint32_t member = 0; starts && member < element_count(m, deal.type); member++)
        for (uint32_t i = start_of(&deal, starts, member, misfit); i < fields.count; i++)
            rewrite_inst(m, fields.items[i], SpvOpCompositeExtract,
                         WORDS(extracted_from(m, misfit), member));
    return starts;
}

bool mend_bitfield_stage_variable(Bitfields *known, Inst *inst)
{
    if (inst->op == SpvOpCompositeConstruct)
        return mend_input(known, inst);
    return inst->op == SpvOpCompositeExtract && mend_output(known, inst);
}
