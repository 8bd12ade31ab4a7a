/* Places where DXC gives one module for two programs that behave differently. Each is an error,
 * unless --trust-dxc=CODE says that the module means what DXC wrote. */
#ifndef SPVMEND_DOUBTS_H
#define SPVMEND_DOUBTS_H

#include "pass.h"

typedef enum {
    DOUBT_STATIC_ARGUMENT,
    DOUBT_STATIC_UNSET,
    DOUBT_COUNTER_UNNAMED,
    DOUBT_COHERENCE,
    DOUBT_QUERY_IN_LOOP,
    DOUBT_STALE_HEAP_INDEX,
    DOUBT_COUNT,
} Doubt;

/* The diagnostic code, which is also what the option takes. */
const char *doubt_code(Doubt doubt);

static inline bool is_trusted(const Module *m, Doubt doubt)
{
    return m->settings.trusted_doubts >> doubt & 1;
}

/* An error at `at`, unless the doubt is trusted. The message names the HLSL construct and a way to
 * write it; the option is added to it. */
void report_doubt(Module *m, const Inst *at, Doubt doubt, const char *format, ...)
    PRINTF_LIKE(4, 5);

#endif
