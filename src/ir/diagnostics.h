/* Messages about a module. `at` may be NULL; otherwise the message gets its source position, the
 * function that held it before inlining, and notes for the calls that lead there.
 *
 * `code` is a stable name in lower case with hyphens, one per cause, listed in docs/diagnostics.
 * A message gives the cause and then a way out. */
#ifndef SPVMEND_DIAGNOSTICS_H
#define SPVMEND_DIAGNOSTICS_H

#include "ir/ir.h"

/* The run goes on, so that independent errors are all found, until stop_if_errors. */
void report_error(Module *m, const Inst *at, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
void report_warning(Module *m, const Inst *at, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
void report_note(Module *m, const Inst *at, const char *format, ...) PRINTF_LIKE(3, 4);
void stop_if_errors(Module *m);

_Noreturn void fail(Module *m, const Inst *at, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* For input that breaks a rule of SPIR-V that we rely on. */
_Noreturn void malformed(const Module *m, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a pass that must change `at` to be right. It fails the run if an instruction that we do not
 * know may depend on `at` as it is. The code is one of these, by the kind of pass. */
#define BLOCKS_LEGALIZATION "unknown-instruction-blocks"
#define BLOCKS_HEAP "heap-unknown-instruction"
#define BLOCKS_INTERFACE "interface-unknown-instruction"
#define BLOCKS_MODULE "module-unknown-instruction"
void require_editable(Module *m, const Inst *at, const char *code);

/* The id's name, or "%12" if it has none. In scratch memory. */
const char *display_name(Module *m, Id id);

#endif
