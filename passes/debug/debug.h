/* Debug information during and after the passes. docs/debug-information.md says what a debugger
 * sees. */
#ifndef SPVMEND_DEBUG_H
#define SPVMEND_DEBUG_H

#include "pass.h"

/* Makes every debug record true and valid again, whatever the passes did to what it names, and
 * repairs what compilers emit invalid. It never changes the code. The pipeline calls it once,
 * last; it returns at once if the module has no debug records. */
void mend_debug_info(Module *m);

/* To be called before the instructions of `fn` whose ids `live` lacks are removed. Describes
 * the surviving parts of each composite that a DebugValue is about to lose. */
void salvage_debug_values(Module *m, Function *fn, const SideTable *live);

/* To be called before a store is removed because `later` overwrites it. `declares` is an index
 * that starts empty and serves one sweep over one function. */
void hide_removed_store(Module *m, Map *declares, Inst *removed, Inst *later);

/* Turns a declaration into a DebugValue that follows its pointer. DebugDeclare takes only
 * variables and parameters, and in the OpenCL set no indices. */
void declare_by_value(Module *m, Inst *record);

/* Whether code at `location` runs within the inlined call that `declare` belongs to. */
bool within_call_of(const Module *m, Location location, const Inst *declare);

/* Says that the part `path` of the declared variable is now `value`, or is now stored there if
 * `number` is DEBUG_DECLARE. */
void describe_part(Builder b, const Inst *declare, uint32_t number, Id value, Words path);

/* Describes, as locals of `fn`, the globals that `locals` maps to its variables. */
void declare_former_globals(Module *m, Function *fn, const Map *locals);

/* An id of the type that nothing defines, which a record shows as unavailable. */
Id unavailable_value(Module *m, Id type);

/* Before `from` is removed or made to run always: its variables show as unavailable in `to`. */
void retire_debug_records(Module *m, Block *from, Block *to);

/* Each debug record whose value no longer dominates it says that the value is unknown. */
void forget_stray_debug_values(Module *m, Function *fn);

#endif
