/* What one run gets from its host: memory, a place for messages, and a way out.
 *
 * Nothing below the public API returns an error. Exhaustion, bad input and internal faults
 * jump to `escape`, and the arenas that own all memory are then destroyed. */
#ifndef SPVMEND_RUNTIME_H
#define SPVMEND_RUNTIME_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(__printf__, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

/* For the few small functions that every walk calls. A compiler that optimizes the whole program
 * at once runs out of its allowance for inlining before it has seen to them. */
#if defined(__GNUC__)
#define HOT_INLINE inline __attribute__((always_inline))
#else
#define HOT_INLINE inline
#endif

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

/* Strings may come from a module, so they hold arbitrary bytes. Absent ones are NULL. */
typedef struct {
    Severity severity;
    const char *code; /* stable and listed in docs/diagnostics; NULL for a note */
    const char *message;
    const char *function;    /* as it was named before inlining */
    const char *file;        /* the shader's source file */
    uint32_t line, column;   /* from 1; 0 when unknown */
    const char *source_line; /* where the module embeds its source */
} Diagnostic;

/* The value that setjmp returns. */
typedef enum {
    FAILURE_INPUT = 1,
    FAILURE_MEMORY,
    FAILURE_CANCELLED,
    FAILURE_INTERNAL,
} Failure;

typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *allocator_user;
    size_t memory_limit; /* 0 for none */
    size_t memory_used, memory_peak;

    void (*report)(void *user, const Diagnostic *diagnostic);
    bool (*is_cancelled)(void *user); /* may be NULL */
    void *user;
    uint32_t error_count;
    uint32_t input; /* which one the messages are about, where a run links several */

    jmp_buf escape;
} Runtime;

void *runtime_allocate(Runtime *runtime, size_t size);
void runtime_release(Runtime *runtime, void *memory, size_t size);
void runtime_report(Runtime *runtime, const Diagnostic *diagnostic);

/* Leaves the run. The cause must have been reported. */
_Noreturn void runtime_escape(Runtime *runtime, Failure failure);

/* Reports an error that has no place in a shader, and leaves the run. */
_Noreturn void runtime_fail(Runtime *runtime, Failure failure, const char *code, const char *format,
                            ...) PRINTF_LIKE(4, 5);

/* Leaves the run if the host asks for that. Long loops call it now and then. */
void runtime_poll(Runtime *runtime);

#endif
