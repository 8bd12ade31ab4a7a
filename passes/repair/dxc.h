/* How DXC lays out a module, as far as several repairs need to know it. */
#ifndef SPVMEND_DXC_H
#define SPVMEND_DXC_H

#include "legalize/dxc_output.h"

/* DXC's entry point is a wrapper. It initializes the statics, copies the inputs to locals, calls
 * the author's function, and copies the outputs. This is that call, or NULL in a finished module.
 */
Inst *source_call(const Module *m, const EntryPoint *entry);

/* That call of each entry point of the stage that has one. SpvExecutionModelMax means any stage. */
InstVec source_calls(Module *m, SpvExecutionModel stage);

/* The functions with a body that can run, callees first, in scratch memory. */
FunctionVec reachable_functions(Module *m);

/* The next or previous instruction that is no debug record, or NULL. */
Inst *next_code(const Inst *inst);
Inst *previous_code(const Inst *inst);

static inline bool is_variable_in(const Inst *inst, SpvStorageClass storage)
{
    return inst->op == SpvOpVariable && variable_storage(inst) == storage;
}

/* The type that a store or a return wants of its value, whose position is then `*at`. 0 for any
 * other instruction. */
Id wanted_type(const Module *m, const Inst *inst, uint32_t *at);

/* An HLSL matrix has no more rows than this. */
enum { MOST_ROWS = 4 };

/* Whether a value of the type is or holds a resource. DXC copies a ConstantBuffer as its block. */
bool carries_resource(const Module *m, Id type);

enum { ASSIGNS_DATA = 1, ASSIGNS_RESOURCE = 2 };

/* From each pointer parameter to what its function, or one that it calls, stores through it. */
Map assigned_parameters(Module *m);

#endif
