/* Folding reads members straight from where they were computed, so the struct or vector that a
 * variable held often dies while its parts live on. Each part then gets a record of its own:
 *
 *     %s = OpCompositeConstruct %struct %a %b                   DebugValue %v %a %expression 0
 *     DebugValue %v %s %expression                 becomes      DebugValue %v %b %expression 1 */
#include "analysis/lanes.h"
#include "debug/debug.h"
#include "debug/records.h"

/* How many values one record is followed through, which also bounds the recursion. */
enum { MOST_STEPS = 48 };

typedef struct {
    Builder b; /* after the record */
    const SideTable *live;
    Words args; /* the record's operands, with the indices of the current part */
    Id type;
    uint32_t steps;
} Salvage;

static bool survives(const Salvage *s, const Inst *value)
{
    return value && (!value->block || is_noted(s->live, value->id));
}

static void add_record(Salvage *s, Id value)
{
    s->args.items[RECORD_VALUE] = value;
    build(&s->b, SpvOpExtInst, s->type, s->args.items, s->args.count);
}

static bool describe(Salvage *s, Id value);

/* If `hide` is set, an earlier record shows another value for this part. */
static bool describe_at(Salvage *s, Id value, IndexPath path, bool hide)
{
    Module *m = s->b.m;
    for (uint32_t i = 0; i < path.count; i++)
        vec_push(&m->scratch, s->args, uint_constant(m, path.steps[i]));
    if (hide && (!survives(s, def(m, value)) || is_undefined(m, value)))
        add_record(s, value);
    bool any = describe(s, value);
    s->args.count -= path.count;
    return any;
}

static bool describe_elements(Salvage *s, const Inst *composite)
{
    Module *m = s->b.m;
    bool is_vector = op_of(m, composite->type) == SpvOpTypeVector, any = false;
    uint32_t count = is_vector ? component_count(m, composite->type) : composite->count;
    for (uint32_t i = 0; i < count && s->steps < MOST_STEPS; i++) {
        Id part = is_vector ? trace_lane(m, composite->id, i).scalar : arg(m, composite, i);
        any |= describe_at(s, part, (IndexPath){&i, 1}, false);
    }
    return any;
}

/* Adds records for what is left of the current part. Returns whether there is anything. */
static bool describe(Salvage *s, Id value)
{
    Module *m = s->b.m;
    const Inst *inst = def(m, value);
    if (!inst || inst->op == SpvOpUndef)
        return false;
    s->steps++;
    if (survives(s, inst)) {
        add_record(s, value);
        return true;
    }
    if (s->steps > MOST_STEPS)
        return false;
    switch (inst->op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return describe(s, only_operand(m, inst));
    case SpvOpCompositeInsert: {
        bool has_base = describe(s, inserted_into(m, inst));
        return describe_at(s, inserted_object(m, inst), index_path(inst), has_base) || has_base;
    }
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
        return element_count(m, inst->type) && describe_elements(s, inst);
    default:
        return false;
    }
}

void salvage_debug_values(Module *m, Function *fn, const SideTable *live)
{
    if (!m->debug_set)
        return;
    Salvage s = {.live = live};
    for_each_block(fn, block) {
        for (Inst *record = block->code.first, *next; record; record = next) {
            next = record->next;
            if (!is_debug_record(record, DEBUG_VALUE))
                continue;
            const Inst *value = arg_def(m, record, RECORD_VALUE);
            if (!value || survives(&s, value) || has_operations(m, record))
                continue;
            s.b = (Builder){m, block, next, record->location};
            s.type = record->type;
            s.steps = s.args.count = 0;
            append_words(&m->scratch, &s.args, record->args, record->count);
            describe(&s, value->id);
        }
    }
}
