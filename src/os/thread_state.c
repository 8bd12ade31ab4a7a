#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "os/thread_state.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

static void use_c_locale(OsThreadState *saved)
{
    /* The old msvcrt.dll has no locale for one thread, and the process's is not ours to change. */
    saved->locale_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    saved->locale = saved->locale_mode == -1 ? NULL : _strdup(setlocale(LC_ALL, NULL));
    if (saved->locale)
        (void)setlocale(LC_ALL, "C");
}

static void restore_locale(const OsThreadState *saved)
{
    if (saved->locale)
        (void)setlocale(LC_ALL, saved->locale);
    free(saved->locale);
    if (saved->locale_mode != -1)
        (void)_configthreadlocale(saved->locale_mode);
}

#else

#ifdef __APPLE__
#include <xlocale.h>
#endif

static void use_c_locale(OsThreadState *saved)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    saved->locale = plain ? uselocale(plain) : NULL;
}

static void restore_locale(const OsThreadState *saved)
{
    if (saved->locale)
        freelocale(uselocale(saved->locale));
}

#endif

void os_reset_thread_state(OsThreadState *saved)
{
    (void)fegetenv(&saved->floats);
    (void)fesetenv(FE_DFL_ENV); /* NOLINT(performance-no-int-to-ptr) */
    use_c_locale(saved);
}

void os_restore_thread_state(const OsThreadState *saved)
{
    restore_locale(saved);
    (void)fesetenv(&saved->floats);
}
