/* Checks what the ids of a freshly read module refer to. Serials give the order of the input. */
#include "ir/binary.h"
#include "ir/cfg.h"
#include "ir/diagnostics.h"
#include "ir/edit.h"
#include "ir/reader.h"

typedef struct {
    Module *m;
    const SideTable *offsets;
    Function *fn;
    Map depths; /* of types and constants that hold others */
} Check;

static _Noreturn void bad_use(const Check *c, const Inst *user, Id id, const char *problem)
{
    malformed(c->m, "%s at word %u uses %%%u, which %s", opcode_name(user->op),
              noted(c->offsets, user->serial), id, problem);
}

static bool is_label_arg(const Inst *inst, uint32_t i)
{
    return inst->op == SpvOpPhi ? i % 2 : i >= first_target_arg(inst);
}

static bool may_come_later(const Module *m, const Inst *user, const Inst *used)
{
    if (used->op == SpvOpFunction || used->op == SpvOpLabel || user->op == SpvOpPhi
        || user->op == SpvOpExtInstWithForwardRefsKHR)
        return true;
    if (declares_type(user)
        && (user->op != SpvOpTypePointer
            || user->args[AT_TypePointer_StorageClass] != SpvStorageClassPhysicalStorageBuffer)
        && m->ids[used->id].flags & ID_FORWARD_POINTER)
        return used->op == SpvOpTypePointer || used->op == SpvOpTypeUntypedPointerKHR;
    return is_global(user) && !user->id;
}

static void check_use(const Check *c, const Inst *user, Id id, bool wants_label)
{
    const Inst *used = def(c->m, id);
    if (!used || used->op == SpvOpDecorationGroup)
        bad_use(c, user, id, "is never defined");
    if (used->op == OP_UNKNOWN && !wants_label)
        return;
    if ((used->op == SpvOpLabel) != wants_label)
        bad_use(c, user, id, wants_label ? "is not a label" : "is a label");
    if (used->serial >= user->serial && !may_come_later(c->m, user, used))
        bad_use(c, user, id, "is defined later");
    bool is_foreign = used->block ? used->block->function != c->fn
                                  : used->op == SpvOpFunctionParameter
                                        && (!c->fn || used->serial < c->fn->header.serial);
    if (is_foreign && used->op == SpvOpVariable
        && declares_capability(c->m, SpvCapabilityDescriptorHeapEXT))
        fail(c->m, user, "native-heap-index-lost",
             "this uses a static resource that another function took from the heap, and DXC's "
             "native mode keeps the index in that function; compile without "
             "-fspv-use-descriptor-heap, and give spvmend --descriptor-heap");
    if (is_foreign)
        bad_use(c, user, id, "belongs to another function");
}

static void check_inst(const Check *c, const Inst *inst)
{
    Module *m = c->m;
    if (inst->type) {
        const Inst *type = def(m, inst->type);
        check_use(c, inst, inst->type, false);
        if (!declares_type(type) && type->op != OP_UNKNOWN)
            bad_use(c, inst, inst->type, "is not a type");
    }
    /* Debug records are mended, not refused. */
    if (!is_debug(inst))
        for_each_id_arg(inst, i) {
            check_use(c, inst, inst->args[i], is_label_arg(inst, i));
            m->code_names_functions |= inst->block && function_of(m, inst->args[i])
                                       && (i || inst->op != SpvOpFunctionCall);
        }
    if (is_extended(inst) && op_of(m, inst->args[AT_ExtInst_Set]) != SpvOpExtInstImport)
        bad_use(c, inst, inst->args[AT_ExtInst_Set], "is not an instruction set");
}

static void check_nesting(Check *c, const Inst *inst)
{
    if (!declares_type(inst) && inst->op != SpvOpConstantComposite)
        return;
    uint32_t depth = 0;
    for_each_id_arg(inst, i) {
        uint32_t inner = map_get(&c->depths, inst->args[i]) + 1;
        depth = inner > depth ? inner : depth;
    }
    if (depth > LIMIT_TYPE_NESTING)
        fail(c->m, NULL, "type-nesting-limit", "types nest deeper than the limit of %d levels",
             LIMIT_TYPE_NESTING);
    if (depth)
        map_set(&c->m->scratch, &c->depths, inst->id, depth);
}

static void check_call(const Check *c, const Inst *call)
{
    const Function *callee = called_function(c->m, call);
    if (!callee || callee->params.count + 1 != call->count)
        bad_use(c, call, call->args[AT_FunctionCall_Function],
                "is not a function with that many parameters");
}

static void check_function(Check *c, Function *fn)
{
    c->fn = fn;
    check_inst(c, &fn->header);
    Id type = fn->header.args[AT_Function_FunctionType];
    if (op_of(c->m, type) != SpvOpTypeFunction)
        bad_use(c, &fn->header, type, "is not a function type");
    for (uint32_t i = 0; i < fn->params.count; i++)
        check_inst(c, fn->params.items[i]);
    uint32_t headers = 0;
    for_each_block(fn, block) {
        headers += block->merge != NULL;
        for_each_inst(block, inst) {
            check_inst(c, inst);
            if (inst->op == SpvOpFunctionCall)
                check_call(c, inst);
        }
    }
    if (headers > LIMIT_CONTROL_NESTING)
        check_control_nesting(c->m, fn);
}

void check_references(const Reader *r)
{
    Module *m = r->m;
    Check c = {.m = m, .offsets = r->offsets};
    const InstList *lists[] = {&m->preamble, &m->modes, &m->sources, &m->globals, &m->trailer};
    for (uint32_t n = 0; n < COUNT_OF(lists); n++)
        for_each_in(*lists[n], inst) {
            check_inst(&c, inst);
            check_nesting(&c, inst);
        }
    for_each_function(m, fn)
        check_function(&c, fn);
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        const EntryPoint *entry = &m->entry_points.items[n];
        if (!function_of(m, entry->function))
            malformed(m, "the entry point %%%u is not a function", entry->function);
        function_of(m, entry->function)->entry_number = n + 1;
        for (uint32_t i = 0; i < entry->interface.count; i++) {
            const Inst *listed = def(m, entry->interface.items[i]);
            if (!listed || !is_global(listed) || !is_variable(listed))
                malformed(m, "an entry point lists %%%u, which is not a global variable",
                          entry->interface.items[i]);
        }
    }
}
