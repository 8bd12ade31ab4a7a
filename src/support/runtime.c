#include "support/runtime.h"

#include <stdarg.h>
#include <stdio.h>

void *runtime_allocate(Runtime *runtime, size_t size)
{
    size_t limit = runtime->memory_limit;
    if (limit && (size > limit || runtime->memory_used > limit - size))
        runtime_fail(runtime, FAILURE_MEMORY, "memory-limit",
                     "the memory limit of %llu bytes is used up; raise it or split the module",
                     (unsigned long long)limit);

    void *memory = runtime->allocate(runtime->allocator_user, size);
    if (!memory)
        runtime_fail(runtime, FAILURE_MEMORY, "out-of-memory", "out of memory");
    runtime->memory_used += size;
    if (runtime->memory_used > runtime->memory_peak)
        runtime->memory_peak = runtime->memory_used;
    return memory;
}

void runtime_release(Runtime *runtime, void *memory, size_t size)
{
    runtime->memory_used -= size;
    runtime->release(runtime->allocator_user, memory, size);
}

void runtime_report(Runtime *runtime, const Diagnostic *diagnostic)
{
    runtime->error_count += diagnostic->severity == SEVERITY_ERROR;
    runtime->report(runtime->user, diagnostic);
}

void runtime_escape(Runtime *runtime, Failure failure)
{
    longjmp(runtime->escape, (int)failure);
}

void runtime_fail(Runtime *runtime, Failure failure, const char *code, const char *format, ...)
{
    /* On the stack, because this also reports that memory has run out. */
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    runtime_report(runtime,
                   &(Diagnostic){.severity = SEVERITY_ERROR, .code = code, .message = message});
    runtime_escape(runtime, failure);
}

void runtime_poll(Runtime *runtime)
{
    if (runtime->is_cancelled && runtime->is_cancelled(runtime->user))
        runtime_fail(runtime, FAILURE_CANCELLED, "cancelled", "the run was cancelled");
}
