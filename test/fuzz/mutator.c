/* Mutates whole instructions and operands. Random bytes almost never get past the reader, so most
 * mutations here swap something for another of its kind, which keeps the module well typed. */
#include "fuzz.h"
#include "spirv/grammar.h"
#include "support/runtime.h"

#include <string.h>

enum { BOUND = 3, MAX_WORDS = 1 << 16, TRIES = 64 };

typedef struct {
    Random random;
    uint32_t words[MAX_WORDS], count, capacity;
    uint32_t starts[MAX_WORDS], inst_count;
    uint32_t first_code; /* the instruction that starts the first function */
} Mutant;

static uint32_t opcode(const uint32_t *inst)
{
    return inst[0] & 0xffff;
}

static uint32_t length(const uint32_t *inst)
{
    return inst[0] >> 16;
}

/* 0 if it has none. A result type, if there is one, comes before it. */
static uint32_t result_position(const uint32_t *inst)
{
    const GrammarEntry *entry = find_opcode(opcode(inst));
    uint32_t at = !entry || !(entry->traits & TRAIT_RESULT) ? 0
                  : entry->traits & TRAIT_TYPED             ? 2
                                                            : 1;
    return at < length(inst) ? at : 0;
}

static bool find_instructions(Mutant *m)
{
    m->inst_count = m->first_code = 0;
    for (uint32_t at = HEADER_WORDS; at < m->count; at += length(&m->words[at])) {
        if (!length(&m->words[at]) || length(&m->words[at]) > m->count - at)
            return false;
        if (opcode(&m->words[at]) == SpvOpFunction && !m->first_code)
            m->first_code = m->inst_count;
        m->starts[m->inst_count++] = at;
    }
    return m->inst_count > 0;
}

static uint32_t *any_inst(Mutant *m)
{
    uint32_t first = below(&m->random, 2) ? m->first_code : 0;
    return &m->words[m->starts[first + below(&m->random, m->inst_count - first)]];
}

static const uint32_t *definition(const Mutant *m, uint32_t id)
{
    for (uint32_t i = 0; i < m->inst_count; i++) {
        const uint32_t *inst = &m->words[m->starts[i]];
        if (result_position(inst) && inst[result_position(inst)] == id)
            return inst;
    }
    return NULL;
}

/* Values of one type, or labels, or types of one kind. */
static bool are_alike(const uint32_t *a, const uint32_t *b)
{
    if (result_position(a) != result_position(b))
        return false;
    return result_position(a) == 2 ? a[1] == b[1] : opcode(a) == opcode(b);
}

/* Makes room for `added` words at `at`, in place of `removed` ones. */
static bool resize(Mutant *m, uint32_t *at, uint32_t removed, uint32_t added)
{
    if (m->count - removed + added > m->capacity)
        return false;
    memmove(at + added, at + removed, (size_t)(m->words + m->count - at - removed) * 4);
    m->count += added - removed;
    return true;
}

static void replace_id(Mutant *m, uint32_t *inst)
{
    uint32_t at = below(&m->random, length(inst));
    const uint32_t *old = at && at != result_position(inst) ? definition(m, inst[at]) : NULL;
    bool takes_any = !below(&m->random, 6);
    for (uint32_t i = 0; old && i < TRIES; i++) {
        const uint32_t *other = any_inst(m);
        bool is_in_reach = other < inst || opcode(other) == SpvOpLabel || old > inst;
        if (other != old && is_in_reach && result_position(other)
            && (takes_any || are_alike(old, other))) {
            inst[at] = other[result_position(other)];
            return;
        }
    }
}

static void replace_literal(Mutant *m, uint32_t *inst)
{
    static const uint32_t edges[] = {0,   1,          2,          3,          4,
                                     7,   8,          16,         32,         64,
                                     255, 0x7f800000, 0x7fffffff, 0x80000000, 12,
                                     100, 0xffff,     0x3f800000, 0xfffffffe, 0xffffffff};
    if (length(inst) > result_position(inst) + 1) {
        uint32_t *word = &inst[length(inst) - 1];
        if (!below(&m->random, 3))
            word -= below(&m->random, length(inst) - result_position(inst) - 1);
        *word = below(&m->random, 3) ? edges[below(&m->random, COUNT_OF(edges))]
                                     : *word + below(&m->random, 9) - 4;
    }
}

/* Related opcodes have neighbouring numbers. */
static void replace_opcode(Mutant *m, uint32_t *inst)
{
    uint32_t op =
        below(&m->random, 4) ? opcode(inst) + below(&m->random, 13) - 6 : opcode(any_inst(m));
    inst[0] = length(inst) << 16 | (op & 0xffff);
}

static void change_length(Mutant *m, uint32_t *inst)
{
    uint32_t *end = inst + length(inst);
    if (below(&m->random, 2) && resize(m, end, 0, 1)) {
        *end = below(&m->random, 2) ? end[-1] : 1u << below(&m->random, 16);
        inst[0] += 1 << 16;
    } else if (length(inst) > 1 && resize(m, end - 1, 1, 0)) {
        inst[0] -= 1 << 16;
    }
}

static void delete_inst(Mutant *m, uint32_t *inst)
{
    resize(m, inst, length(inst), 0);
}

static void duplicate_inst(Mutant *m, uint32_t *inst)
{
    uint32_t *place = below(&m->random, 2) ? inst : any_inst(m), size = length(inst);
    place = (place > inst ? place : inst) + length(place > inst ? place : inst);
    if (!resize(m, place, 0, size))
        return;
    memcpy(place, inst, (size_t)size * 4);
    if (result_position(place))
        place[result_position(place)] = m->words[BOUND]++;
}

static void replace_flags(Mutant *m, uint32_t *inst)
{
    (void)inst;
    m->words[GENERATOR_OFFSET / 4] = random_generator(&m->random);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static void (*const mutations[])(Mutant *, uint32_t *) = {
        replace_id,      replace_id,      replace_id,     replace_id,
        replace_literal, replace_literal, replace_opcode, duplicate_inst,
        change_length,   delete_inst,     replace_flags,  replace_flags,
    };
    static Mutant m;
    m.random = (Random){seed};
    m.count = (uint32_t)(size / 4);
    m.capacity = max_size / 4 < MAX_WORDS ? (uint32_t)(max_size / 4) : MAX_WORDS;
    if (m.count > m.capacity || !below(&m.random, 32))
        return LLVMFuzzerMutate(data, size, max_size);
    memcpy(m.words, data, (size_t)m.count * 4);
    if (!find_instructions(&m))
        return LLVMFuzzerMutate(data, size, max_size);
    do
        mutations[below(&m.random, COUNT_OF(mutations))](&m, any_inst(&m));
    while (!below(&m.random, 3) && find_instructions(&m));
    memcpy(data, m.words, (size_t)m.count * 4);
    return (size_t)m.count * 4;
}
