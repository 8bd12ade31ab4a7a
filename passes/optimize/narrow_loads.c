/* Loads only the members that are used of a struct, array or matrix. Drivers often load all that
 * they are told to, and a large copy then spills registers.
 *
 *     %all = OpLoad %Material %p               =>    %q = OpAccessChain %ptr_float %p %uint_3
 *     %x = OpCompositeExtract %float %all 3          %x = OpLoad %float %q
 */
#include "optimize/steps.h"

typedef struct {
    Inst *load;
    InstVec extracts;
    bool is_used_whole;
} Candidate;

/* Stops counting once past `enough`. */
static uint32_t count_vectors(const Module *m, Id type, uint32_t enough)
{
    if (!is_aggregate_type(m, type) && op_of(m, type) != SpvOpTypeMatrix)
        return 1;
    uint32_t total = 1, count = element_count(m, type);
    for (uint32_t i = 0; i < count && total <= enough; i++)
        total += count_vectors(m, element_type(m, type, i), enough - total);
    return count ? total : enough + 1;
}

/* Each part costs a chain and a load where it cost an extract, so past two parts the code grows.
 * That is still worth it when most of a large value is not used. */
static bool is_worth_narrowing(const Module *m, const Candidate *c, const double *share)
{
    enum { LARGE = 16, UNUSED_FACTOR = 4 };
    uint32_t used = c->extracts.count, wanted = LARGE + used * UNUSED_FACTOR;
    uint32_t parts = element_count(m, c->load->type);
    if (c->is_used_whole || !used)
        return false;
    if (share)
        return *share > 1 || (parts && (double)used / parts < *share);
    return used <= 2 || count_vectors(m, c->load->type, wanted) > wanted;
}

static void narrow(Module *m, const Candidate *c)
{
    /* The parts are read where the whole was, since memory may change afterwards. */
    Builder b = builder_before(m, c->load);
    Words indices = {0};
    for (uint32_t n = 0; n < c->extracts.count; n++) {
        Inst *extract = c->extracts.items[n];
        indices.count = 0;
        for (uint32_t i = AT_CompositeExtract_Indexes; i < extract->count; i++)
            vec_push(&m->scratch, indices, uint_constant(m, extract->args[i]));
        Id part = load_part(&b, c->load, extract->type, indices.items, indices.count);
        if (has_decoration(m, extract->id, SpvDecorationRelaxedPrecision))
            decorate(m, part, SpvDecorationRelaxedPrecision);
        replace_keeping_mark(m, extract, part);
    }
    remove_inst(m, c->load);
}

bool narrow_loads(Module *m, Function *fn, const double *share)
{
    Vec(Candidate) candidates = {0};
    SideTable *positions = open_table(m);
    for_each_inst_of(fn, inst)
        if (inst->op == SpvOpLoad
            && (is_aggregate_type(m, inst->type) || op_of(m, inst->type) == SpvOpTypeMatrix)
            && can_load_parts(m, inst)) {
            set_note(positions, inst->id, candidates.count);
            vec_push(&m->scratch, candidates, (Candidate){.load = inst});
        }
    if (candidates.count)
        for_each_inst_of(fn, inst)
            for_each_id_arg(inst, i) {
                if (op_of(m, arg(m, inst, i)) != SpvOpLoad || is_debug(inst)
                    || !is_noted(positions, arg(m, inst, i)))
                    continue;
                Candidate *c = &candidates.items[noted(positions, arg(m, inst, i))];
                c->is_used_whole |= inst->op != SpvOpCompositeExtract
                                    || !decorations_allow(m, inst->id, REWRITE_RETYPE);
                vec_push(&m->scratch, c->extracts, inst);
            }
    close_table(m, positions);
    bool changed = false;
    for (uint32_t n = 0; n < candidates.count; n++)
        if (is_worth_narrowing(m, &candidates.items[n], share) && allow_rewrite(m)) {
            narrow(m, &candidates.items[n]);
            changed = true;
        }
    return changed;
}
