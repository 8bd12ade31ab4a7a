/* Instructions that only some stages can run: one pass reports them, the other replaces them.
 *
 *     %d = OpDPdx %float %x    in a vertex shader    =>    an error, or the constant 0xdeadbeef */
#include "module/module.h"
#include "module/stages.h"
#include "module/walk.h"

enum {
    STAGES_WITH_DERIVATIVES = STAGE_FRAGMENT | STAGES_WITH_QUADS,
    STAGES_WITH_BARRIERS = STAGE_TESSELLATION_CONTROL | STAGES_WORKGROUP,
};

typedef struct {
    Stages stages;
    const char *remedy;
} Rule;

static Stages stages_for_opcode(uint32_t op)
{
    switch (op) {
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
        return STAGE_FRAGMENT;
    case SpvOpEmitVertex:
    case SpvOpEndPrimitive:
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive:
        return STAGE_GEOMETRY;
    case SpvOpTraceRayKHR:
        return STAGES_TRACING;
    case SpvOpExecuteCallableKHR:
        return STAGES_CALLING;
    case SpvOpReportIntersectionKHR:
        return STAGE_INTERSECTION;
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
        return STAGE_ANY_HIT;
    case SpvOpEmitMeshTasksEXT:
        return STAGE_TASK | STAGE_TASK << QUADS_SHIFT;
    case SpvOpSetMeshOutputsEXT:
        return STAGE_MESH | STAGE_MESH << QUADS_SHIFT;
    default:
        return STAGES_ALL;
    }
}

static bool is_workgroup_barrier(const Module *m, const Inst *inst)
{
    uint32_t scope;
    return inst->op == SpvOpControlBarrier
           && constant_index(m, arg(m, inst, AT_ControlBarrier_Execution), &scope)
           && scope == SpvScopeWorkgroup;
}

static bool is_early_barrier(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpControlBarrier && m->version < SPIRV_VERSION(1, 3);
}

static bool uses_workgroup_variable(const Module *m, const Inst *inst)
{
    const Inst *variable = def(m, leading_id(m, inst));
    return variable && is_variable(variable)
           && variable_storage(variable) == SpvStorageClassWorkgroup;
}

/* As lenient as the validator, so that no valid module is refused. */
static Rule rule_for(const Module *m, const Inst *inst)
{
    bool vulkan = m->settings.targets_vulkan;
    if (has_implicit_lod(inst->op))
        return (Rule){STAGES_WITH_DERIVATIVES,
                      "it needs derivatives, so give the level or the gradients explicitly, as "
                      "SampleLevel and SampleGrad do"};
    if (is_derivative(inst->op))
        return (Rule){STAGE_FRAGMENT | STAGES_WORKGROUP,
                      "the stage has no neighbouring invocations, so compute the derivative "
                      "another way"};
    if (is_early_barrier(m, inst) || (vulkan && is_workgroup_barrier(m, inst)))
        return (Rule){STAGES_WITH_BARRIERS,
                      "the stage has no workgroup to wait for, so remove the barrier"};
    if (vulkan && uses_workgroup_variable(m, inst))
        return (Rule){STAGES_WORKGROUP,
                      "the stage has no groupshared memory, so use a static variable or a buffer"};
    return (Rule){stages_for_opcode(inst->op),
                  "keep it out of the code that this stage's entry point reaches"};
}

/* Returns whether it found any. Without `reports` it stops at the first. */
static bool find_invalid(Module *m, const Function *fn, Stages callers, bool reports)
{
    bool found = false;
    for_each_inst_of(fn, inst) {
        if (is_arithmetic(inst))
            continue;
        Rule rule = rule_for(m, inst);
        Stages unable = callers & ~(rule.stages | STAGE_OTHER);
        if (!unable)
            continue;
        if (!reports)
            return true;
        report_error(m, inst, "invalid-in-stage", "%s cannot run in the %s stage: %s",
                     opcode_name(inst->op), stage_name(unable), rule.remedy);
        found = true;
    }
    return found;
}

static bool find_all_invalid(Module *m, bool reports)
{
    const Stages *callers = find_calling_stages(m);
    bool found = false;
    for_each_function(m, fn)
        if (callers[fn->header.id])
            found |= find_invalid(m, fn, callers[fn->header.id], reports);
    return found;
}

void check_stage_instructions(Module *m)
{
    (void)find_all_invalid(m, true);
}

bool has_invalid_stage_instructions(Module *m)
{
    return find_all_invalid(m, false);
}

/* The value that spirv-opt leaves, which stands out in a debugger. */
static Id placeholder(Module *m, Id type)
{
    if (op_of(m, type) != SpvOpTypeStruct)
        return scalar_width(m, type) ? splat_constant(m, type, 0xdeadbeefdeadbeefu)
                                     : null_constant(m, type);
    uint32_t count = parts_to_spell_out(m, NULL, type);
    Id *members = arena_array(&m->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = placeholder(m, element_type(m, type, i));
    return composite_constant(m, type, members, count);
}

static void replace_in_function(Module *m, const Function *fn, Stages callers)
{
    for_each_inst_of(fn, inst) {
        Stages able = STAGES_ALL;
        if (is_derivative(inst->op) || has_implicit_lod(inst->op))
            able = STAGES_WITH_DERIVATIVES;
        else if (is_early_barrier(m, inst))
            able = STAGES_WITH_BARRIERS;
        if (callers & (able | STAGE_OTHER))
            continue;
        require_editable(m, inst, BLOCKS_MODULE);
        report_warning(m, inst, "opcode-replaced", "removing %s, which cannot run in the %s stage",
                       opcode_name(inst->op), stage_name(callers));
        if (inst->id)
            replace_inst(m, inst, placeholder(m, inst->type));
        else
            remove_inst(m, inst);
    }
}

void replace_invalid_opcodes(Module *m)
{
    /* Any stage may call a library's functions. */
    Stages present = module_stages(m);
    if (!present || has_capability(m, SpvCapabilityLinkage))
        return;
    const Stages *callers = find_calling_stages(m);
    for_each_function(m, fn)
        replace_in_function(m, fn, callers[fn->header.id] ? callers[fn->header.id] : present);
}
