/* GLSL450 takes an order with no kind of memory, and the reverse. The Vulkan model wants both or
 * neither, and has no SequentiallyConsistent. Where the input is unclear, the stronger reading is
 * taken, since that is right either way.
 *
 *     OpControlBarrier %Workgroup %Invocation %None        in tessellation control becomes
 *     OpControlBarrier %Workgroup %Workgroup %AcquireRelease|OutputMemory */
#include "module/semantics.h"
#include "module/walk.h"

enum {
    ACQUIRE = SpvMemorySemanticsAcquireMask,
    RELEASE = SpvMemorySemanticsReleaseMask,
    BOTH_WAYS = SpvMemorySemanticsAcquireReleaseMask,
    ORDERS = ACQUIRE | RELEASE | BOTH_WAYS | SpvMemorySemanticsSequentiallyConsistentMask,

    SHARED_MEMORY = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask
                    | SpvMemorySemanticsImageMemoryMask,
    OUTPUT_MEMORY = SpvMemorySemanticsOutputMemoryMask,
    MEMORIES = SHARED_MEMORY | OUTPUT_MEMORY,
};

static void set_operand(Module *m, Inst *inst, uint32_t at, uint32_t value)
{
    uint32_t old;
    if (constant_index(m, arg(m, inst, at), &old) && old == value)
        return;
    require_editable(m, inst, BLOCKS_MODULE);
    set_arg(m, inst, at, uint_constant(m, value));
}

static bool has_scope(const Module *m, const Inst *inst, uint32_t at, SpvScope wanted)
{
    uint32_t scope;
    return constant_index(m, arg(m, inst, at), &scope) && scope == wanted;
}

/* GLSL450's Device scope reaches as far as the Vulkan model's QueueFamily. */
static void upgrade_scope(Module *m, Inst *inst, uint32_t at)
{
    if (!is_constant(m, arg(m, inst, at)))
        add_capability(m, SpvCapabilityVulkanMemoryModelDeviceScope);
    else if (has_scope(m, inst, at, SpvScopeDevice))
        set_operand(m, inst, at, SpvScopeQueueFamily);
}

static uint32_t relaxed(uint32_t semantics)
{
    return semantics & ~(uint32_t)(ORDERS | MEMORIES);
}

/* With one order, and none stronger than the instruction can have. */
static uint32_t ordered(uint32_t semantics, uint32_t strongest)
{
    uint32_t order = semantics & ORDERS;
    if (strongest != BOTH_WAYS || (order != ACQUIRE && order != RELEASE))
        order = strongest;
    return (semantics & ~(uint32_t)ORDERS) | order;
}

static uint32_t memory_of(const Module *m, Id pointer)
{
    switch (storage_class(m, type_of(m, pointer))) {
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return SpvMemorySemanticsWorkgroupMemoryMask;
    case SpvStorageClassImage:
        return SpvMemorySemanticsImageMemoryMask;
    default:
        return SpvMemorySemanticsUniformMemoryMask;
    }
}

/* An atomic without an order is relaxed, and one with an order always covers its own memory. */
static uint32_t atomic_semantics(const Module *m, const Inst *atomic, uint32_t semantics,
                                 uint32_t strongest)
{
    if (!(semantics & ORDERS) || has_scope(m, atomic, AT_AtomicLoad_Memory, SpvScopeInvocation))
        return relaxed(semantics);
    if (!(semantics & MEMORIES))
        semantics |= memory_of(m, accessed_pointer(m, atomic));
    return ordered(semantics, strongest);
}

static uint32_t strongest_order(uint32_t op)
{
    if (op == SpvOpAtomicLoad || op == SpvOpControlBarrierWaitINTEL)
        return ACQUIRE;
    return op == SpvOpAtomicStore || op == SpvOpControlBarrierArriveINTEL ? RELEASE : BOTH_WAYS;
}

void upgrade_atomic(Module *m, Inst *atomic, bool is_volatile)
{
    upgrade_scope(m, atomic, AT_AtomicLoad_Memory);
    uint32_t semantics, unequal, added = is_volatile ? SpvMemorySemanticsVolatileMask : 0;
    if (!constant_index(m, arg(m, atomic, AT_AtomicLoad_Semantics), &semantics))
        return;
    semantics = atomic_semantics(m, atomic, semantics | added, strongest_order(atomic->op));

    bool compares =
        atomic->op == SpvOpAtomicCompareExchange || atomic->op == SpvOpAtomicCompareExchangeWeak;
    if (compares && constant_index(m, arg(m, atomic, AT_AtomicCompareExchange_Unequal), &unequal)) {
        unequal = atomic_semantics(m, atomic, unequal | added, ACQUIRE);
        set_operand(m, atomic, AT_AtomicCompareExchange_Unequal, unequal);
        /* A failed exchange may not order more than one that succeeds. */
        semantics |= unequal & (semantics & ORDERS ? MEMORIES : MEMORIES | ORDERS);
    }
    set_operand(m, atomic, AT_AtomicLoad_Semantics, semantics);
}

/* In this stage a control barrier orders the outputs unasked, among all whom it waits for. */
static uint32_t order_outputs(Module *m, Inst *barrier, uint32_t semantics)
{
    enum { EXECUTION_SCOPE = AT_ControlBarrier_Execution, MEMORY_SCOPE = AT_ControlBarrier_Memory };
    if (has_scope(m, barrier, MEMORY_SCOPE, SpvScopeInvocation)
        || has_scope(m, barrier, MEMORY_SCOPE, SpvScopeSubgroup))
        set_operand(m, barrier, MEMORY_SCOPE,
                    has_scope(m, barrier, EXECUTION_SCOPE, SpvScopeSubgroup) ? SpvScopeSubgroup
                                                                             : SpvScopeWorkgroup);
    return (semantics & ~(uint32_t)ORDERS) | BOTH_WAYS | OUTPUT_MEMORY;
}

void upgrade_barrier(Module *m, Inst *barrier, Stages stages)
{
    uint32_t scope_at = operand_at(barrier->op, ROLE_Memory);
    uint32_t semantics_at = operand_at(barrier->op, ROLE_Semantics), semantics;
    upgrade_scope(m, barrier, scope_at);
    if (!constant_index(m, arg(m, barrier, semantics_at), &semantics))
        return;

    if (barrier->op == SpvOpControlBarrier && stages & STAGE_TESSELLATION_CONTROL)
        semantics = order_outputs(m, barrier, semantics);
    else if (has_scope(m, barrier, scope_at, SpvScopeInvocation))
        semantics = relaxed(semantics);
    else if (semantics & (ORDERS | MEMORIES))
        semantics = ordered(semantics & MEMORIES ? semantics : semantics | SHARED_MEMORY,
                            strongest_order(barrier->op));

    set_operand(m, barrier, semantics_at, semantics);
    if (barrier->op == SpvOpMemoryBarrier && !(semantics & ORDERS)) {
        require_editable(m, barrier, BLOCKS_MODULE);
        remove_inst(m, barrier);
    }
}
