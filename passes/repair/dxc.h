/* How DXC lays out a module, as far as several repairs need to know it. */
#ifndef SPVMEND_DXC_H
#define SPVMEND_DXC_H

#include "pass.h"

/* Written by DXC, and perhaps linked, or assembled again from its listing. */
bool is_from_dxc(const Module *m);

/* DXC's entry point is a wrapper. It initializes the statics, copies the inputs to locals, calls
 * the author's function, and copies the outputs. This is that call, or NULL in a finished module.
 */
Inst *source_call(const Module *m, const EntryPoint *entry);

/* The functions with a body that can run, callees first, in scratch memory. */
FunctionVec reachable_functions(Module *m);

/* For a repair that must change the code at `at`. Fails the run if its function holds an
 * instruction that we do not know. */
void require_unfrozen(Module *m, const Inst *at);

/* The next or previous instruction that is no debug record, or NULL. */
Inst *next_code(const Inst *inst);
Inst *previous_code(const Inst *inst);

static inline bool is_variable_in(const Inst *inst, SpvStorageClass storage)
{
    return inst->op == SpvOpVariable && inst->args[0] == storage;
}

/* What the indices of an OpCompositeExtract select, or 0 if they do not fit. */
Id extracted_type(const Module *m, const Inst *extract);

/* Whether a value of the type is or holds a resource. DXC copies a ConstantBuffer as its block. */
bool carries_resource(const Module *m, Id type);

enum { ASSIGNS_DATA = 1, ASSIGNS_RESOURCE = 2 };

/* From each pointer parameter to what its function, or one that it calls, stores through it. */
Map assigned_parameters(Module *m);

#endif
