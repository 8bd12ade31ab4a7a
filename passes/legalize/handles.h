/* Resources as values.
 *
 * SPIR-V lets nothing copy a resource, and HLSL lets everything. So legalization first gives each
 * resource that is stored, passed, returned or merged a plain value, its handle:
 *
 *   OP_TYPE_HANDLE %pointer_type   the handle of what such a pointer points at
 *   OP_CAPTURE %handle %resource   makes one from a pointer, or from an opaque value. A pointer to
 *                                  an array or struct gives an aggregate of handles.
 *   OP_USE %type %handle           gives the pointer back, or the loaded image or sampler
 *   OP_LOST %handle                stands where the front end lost the resource
 *
 * The engine treats handles like any scalar, and most uses then meet their capture. The rest are
 * lowered to integers, so legality never depends on an optimization succeeding. */
#ifndef SPVMEND_HANDLES_H
#define SPVMEND_HANDLES_H

#include "legalize/derivation.h"

/* Each of these opcodes has one operand. */
/* clang-format off */
ID_OPERAND(captured_resource, AT_OPERAND)
ID_OPERAND(used_handle, AT_OPERAND)
/* clang-format on */

static inline bool is_handle(const Module *m, Id type)
{
    return op_of(m, type) == OP_TYPE_HANDLE;
}

/* For a pointer type, whether its pointee does. */
static inline bool holds_handle(const Module *m, Id type)
{
    return m->ids[type].flags & ID_HOLDS_HANDLE;
}

static inline Id handle_type(Module *m, Id pointer_type)
{
    return intern_global(m, OP_TYPE_HANDLE, 0, &pointer_type, 1, 0);
}

static inline Id handle_target(const Module *m, Id type)
{
    return only_operand(m, def(m, type));
}

/* A pointer of the type whose every use is an error. */
Id build_lost(Builder *b, Id pointer_type);

/* Invocations may leave a loop in different rounds, so an index that was uniform in it is not
 * afterwards. This marks a captured resource NonUniform if `user` is outside its loop. */
void mark_if_loop_is_left(Module *m, Id resource, const Inst *user);

/* What an OP_USE gives, now that `resource` is known to be behind its handle. 0 if it needs a
 * pointer and the resource is a value. */
Id resolve_use(Builder *b, const Inst *use, Id resource);

/* The folds of these opcodes, as a part of legalize_inst. */
Id fold_handles(Builder *b, Inst *inst);

/* Afterwards no variable, parameter, result, phi or composite holds a resource. */
void introduce_handles(Module *m);

/* False if lower_handles may report an error. It changes no code. */
bool can_lower_handles(Module *m);

/* Rebuilds each remaining use from integers, or reports why it cannot. Returns whether it
 * lowered any. After errors the module is fit only for finding more. */
bool lower_handles(Module *m);

#endif
