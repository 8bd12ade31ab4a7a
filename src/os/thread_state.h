/* What a host may have set on its thread that changes our results: the rounding mode,
 * flush-to-zero, float traps and the C locale. No other thread is affected by these calls. */
#ifndef SPVMEND_OS_THREAD_STATE_H
#define SPVMEND_OS_THREAD_STATE_H

#include <fenv.h>

typedef struct {
    fenv_t floats; /* with the sticky exception flags */
    void *locale;
    int locale_mode; /* on Windows: whether the thread had a locale of its own */
} OsThreadState;

/* Saves the thread's state, and gives it the one that a C program starts with. */
void os_reset_thread_state(OsThreadState *saved);
void os_restore_thread_state(const OsThreadState *saved);

#endif
