/* Each function is summed up once, callees first, by what it may read and what it always sets. What
 * is live at its returns then comes down from its callers. */
#include "repair/liveness.h"

enum { BATCH_SIZE = 32 };

/* What all the paths from some place to the function's end do, with one bit for each variable. */
typedef struct {
    uint32_t read;   /* some path reads it before setting it */
    uint32_t passed; /* some path returns without setting it */
} Paths;

/* The answers for BATCH_SIZE variables. */
typedef struct {
    Map read, set, live_on_return; /* by function */
    Map live_after;                /* by the address of an instruction */
} Batch;

struct Liveness {
    Module *m;
    Map numbers; /* from a variable to its position + 1 */
    Batch *batches;
    uint32_t current; /* the batch that is being worked out */
};

static uint32_t bit_of(const Liveness *l, Id variable)
{
    uint32_t number = map_get(&l->numbers, variable);
    return number && (number - 1) / BATCH_SIZE == l->current ? 1u << (number - 1) % BATCH_SIZE : 0;
}

static Paths step_back(const Liveness *l, const Inst *inst, Paths after)
{
    const Module *m = l->m;
    const Batch *batch = &l->batches[l->current];
    if (is_debug(inst) || base_arg(inst) >= 0)
        return after;
    uint32_t read = 0, set = 0;
    if (inst->op == SpvOpFunctionCall) {
        read = map_get(&batch->read, called_function(m, inst)->header.id);
        set = map_get(&batch->set, called_function(m, inst)->header.id);
    }
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i);
        if (inst->op == SpvOpStore && i == AT_Store_Pointer)
            set = bit_of(l, operand);
        else if (is_pointer_type(m, type_of(m, operand)))
            read |= bit_of(l, root_of(m, operand)->id);
    }
    return (Paths){read | (after.read & ~set), after.passed & ~set};
}

static Paths paths_after(const Module *m, const Block *block, const Paths *from_start)
{
    const Inst *branch = terminator(block);
    Paths paths = {.passed = is_return(branch->op) ? UINT32_MAX : 0};
    for_each_successor(branch, i) {
        Paths next = from_start[arg_block(m, branch, i)->cfg.order];
        paths = (Paths){paths.read | next.read, paths.passed | next.passed};
    }
    return paths;
}

/* By the order of the blocks, the paths from the start of each. */
static const Paths *solve_function(const Liveness *l, Function *fn)
{
    analyze_cfg(l->m, fn);
    Paths *from_start = arena_array(&l->m->scratch, Paths, fn->order.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t n = fn->order.count; n--;) {
            const Block *block = fn->order.items[n];
            if (!block->cfg.reachable)
                continue;
            Paths paths = paths_after(l->m, block, from_start);
            for (const Inst *inst = block->code.last; inst; inst = inst->prev)
                paths = step_back(l, inst, paths);
            changed |= paths.read != from_start[n].read || paths.passed != from_start[n].passed;
            from_start[n] = paths;
        }
    }
    return from_start;
}

static void record_function(Liveness *l, const Function *fn, const Paths *from_start)
{
    Module *m = l->m;
    Batch *batch = &l->batches[l->current];
    uint32_t on_return = map_get(&batch->live_on_return, fn->header.id);
    for (uint32_t n = 0; n < fn->order.count; n++) {
        const Block *block = fn->order.items[n];
        if (!block->cfg.reachable)
            continue;
        Paths paths = paths_after(m, block, from_start);
        for (const Inst *inst = block->code.last; inst; inst = inst->prev) {
            uint32_t live = paths.read | (paths.passed & on_return);
            if (inst->op == SpvOpFunctionCall)
                map_add_bits(&m->scratch, &batch->live_on_return,
                             called_function(m, inst)->header.id, live);
            if (inst->op == SpvOpFunctionCall || inst->op == SpvOpStore)
                map_add_bits(&m->scratch, &batch->live_after, (uintptr_t)inst, live);
            paths = step_back(l, inst, paths);
        }
    }
}

static void solve_batch(Liveness *l, FunctionVec order)
{
    Module *m = l->m;
    Batch *batch = &l->batches[l->current];
    const Paths **solutions = arena_array(&m->scratch, const Paths *, order.count);
    uint32_t read_by_exports = 0;
    for (uint32_t n = 0; n < order.count; n++) {
        Id function = order.items[n]->header.id;
        solutions[n] = solve_function(l, order.items[n]);
        map_add_bits(&m->scratch, &batch->read, function, solutions[n]->read);
        map_add_bits(&m->scratch, &batch->set, function, ~solutions[n]->passed);
        read_by_exports |= has_linkage(m, function) ? solutions[n]->read : 0;
    }
    for (uint32_t n = order.count; n--;) {
        /* Once an exported function returns, another module may call any of them. */
        if (has_linkage(m, order.items[n]->header.id))
            map_add_bits(&m->scratch, &batch->live_on_return, order.items[n]->header.id,
                         read_by_exports);
        record_function(l, order.items[n], solutions[n]);
    }
}

Liveness *find_liveness(Module *m, Words variables)
{
    Liveness *l = arena_new(&m->scratch, Liveness);
    uint32_t count = 0;
    l->m = m;
    for (uint32_t i = 0; i < variables.count; i++)
        if (!map_get(&l->numbers, variables.items[i]))
            map_set(&m->scratch, &l->numbers, variables.items[i], ++count);
    l->batches = arena_array(&m->scratch, Batch, count / BATCH_SIZE + 1);
    FunctionVec order = reachable_functions(m);
    for (; l->current * BATCH_SIZE < count; l->current++) {
        runtime_poll(m->runtime);
        solve_batch(l, order);
    }
    return l;
}

bool is_read_on_entry(const Liveness *liveness, const Function *fn, Id variable)
{
    uint32_t position = map_get(&liveness->numbers, variable) - 1;
    const Batch *batch = &liveness->batches[position / BATCH_SIZE];
    return map_get(&batch->read, fn->header.id) >> position % BATCH_SIZE & 1;
}

bool is_live_after(const Liveness *liveness, const Inst *inst, Id variable)
{
    uint32_t position = map_get(&liveness->numbers, variable) - 1;
    const Batch *batch = &liveness->batches[position / BATCH_SIZE];
    return map_get(&batch->live_after, (uintptr_t)inst) >> position % BATCH_SIZE & 1;
}
