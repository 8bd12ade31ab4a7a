/* spvmend: a SPIR-V legalizer and optimizer.
 *
 *     spvmend_context *context = spvmend_create(NULL);
 *     const char *flags[] = {"--descriptor-heap", "-O"};
 *     if (context && spvmend_add_flags(context, flags, 2) == SPVMEND_OK
 *         && spvmend_run(context, input, input_size) == SPVMEND_OK)
 *         words = spvmend_words(context, &word_count);
 *     ...
 *     spvmend_destroy(context);
 *
 * Threads. Contexts share nothing, so any number may run at once. Use each from one thread at a
 * time. Callbacks run on the calling thread; they must return normally, and must not call a
 * function that takes their own context.
 *
 * Failure. The library never prints, exits or aborts, and opens no files. Whatever the input, a
 * call returns a status, leaks nothing, and leaves the context usable.
 *
 * Resources. All memory comes from the context's allocator and counts against its limit, and a
 * run fits a 512 KB stack. SPIRV-Tools allocates and recurses by itself, so these promises, and
 * cancellation, leave out validation and assembly text. To keep it away from untrusted input, pass
 * --skip-validation and accept only binaries, or build with VALIDATOR=0. Text that is not ASCII
 * goes through the C library's decoder, which may allocate and read its own tables.
 *
 * The host's state. Results do not depend on the rounding mode, flush-to-zero, float traps or
 * locale. Calls leave those, and the sticky float flags, as they found them, and callbacks run with
 * the host's own. Only assembly text is at the mercy of std::locale::global: if that changes how
 * numbers are written, --emit-text and --print-all fail.
 *
 * Compatibility. Options are flags, so new ones do not change the ABI. Structs that the library
 * passes to a callback may gain fields at the end, and enums may gain values. */
#ifndef SPVMEND_H
#define SPVMEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPVMEND_VERSION "1.1.0"

#ifndef SPVMEND_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SPVMEND_API __attribute__((visibility("default")))
#else
#define SPVMEND_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* --- Contexts --- */

/* Holds flags and callbacks, and the results of the latest run. */
typedef struct spvmend_context spvmend_context;

/* Every status but SPVMEND_OK comes with at least one error diagnostic, unless the context itself
 * is NULL. */
typedef enum {
    SPVMEND_OK = 0,
    SPVMEND_ERROR_USAGE = 1,     /* a bad flag or argument */
    SPVMEND_ERROR_INPUT = 2,     /* the module is malformed, invalid, or has no legal form */
    SPVMEND_ERROR_MEMORY = 3,    /* the allocator failed, or the memory limit was reached */
    SPVMEND_ERROR_CANCELLED = 4, /* the cancel callback returned true */
    SPVMEND_ERROR_INTERNAL = 5   /* a fault in spvmend, caught before it reached the output */
} spvmend_status;

/* `allocate` returns memory aligned to 8 bytes, or NULL. `release` gets the size that was asked
 * for. Requests are few and large. */
typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} spvmend_allocator;

/* The allocator is copied; NULL means malloc and free. Returns NULL if there is no memory, or if
 * the allocator lacks a function. */
SPVMEND_API spvmend_context *spvmend_create(const spvmend_allocator *allocator);

/* Frees the context and its results. NULL is ignored. */
SPVMEND_API void spvmend_destroy(spvmend_context *context);

/* Caps the bytes that the context holds at once, apart from a fixed part of under 2 KB. 0, the
 * default, is no limit. */
SPVMEND_API void spvmend_set_memory_limit(spvmend_context *context, size_t bytes);

/* The callback is asked between steps and within long ones; true ends the run with
 * SPVMEND_ERROR_CANCELLED. To cancel from another thread, let it read an atomic flag. */
typedef bool (*spvmend_cancel_callback)(void *user);
SPVMEND_API void spvmend_set_cancel_callback(spvmend_context *context,
                                             spvmend_cancel_callback callback, void *user);

/* --- Flags --- */

/* Appends passes and sets options, spelled as on the command line: "-O", "--target-env=vulkan1.3".
 * Passes run in the order given. The strings are copied. On failure none of them takes effect.
 *
 * The flags that name files (-o, -Oconfig, --heap-report, --output-dir, --manifest),
 * --deduplicate, --link-stages, --jobs, --help and --version belong to the command. */
SPVMEND_API spvmend_status spvmend_add_flags(spvmend_context *context, const char *const *flags,
                                             size_t count);

/* Whether runs also make the JSON that spvmend_heap_report returns. Off by default. */
SPVMEND_API void spvmend_enable_heap_report(spvmend_context *context, bool enabled);

typedef enum {
    SPVMEND_VALUE_NONE = 0,     /* --flag */
    SPVMEND_VALUE_OPTIONAL = 1, /* --flag or --flag=value */
    SPVMEND_VALUE_REQUIRED = 2, /* --flag=value */
    SPVMEND_VALUE_OR_NEXT = 3   /* --flag=value, or the value as the next string */
} spvmend_value_syntax;

/* The strings last as long as the library is loaded. */
typedef struct {
    const char *group; /* a heading; the flags of a group come together */
    const char *name;  /* with its dashes */
    spvmend_value_syntax syntax;
    const char *value_name; /* NULL if it takes no value */
    const char *help;
} spvmend_flag;

/* Calls `visit` for every flag that spvmend_add_flags accepts. */
SPVMEND_API void spvmend_list_flags(void (*visit)(void *user, const spvmend_flag *flag),
                                    void *user);

/* --- Running --- */

/* Transforms one module. The input is `size` bytes at any alignment: a binary in either byte
 * order, assembly text or hex text. It is not changed or kept, and may be the previous result.
 * The same input and flags always give the same output. */
SPVMEND_API spvmend_status spvmend_run(spvmend_context *context, const void *input, size_t size);

/* Results belong to the context, and last until its next run. After a failed run they are NULL. */

/* The module, in the host's byte order. `count` may be NULL. */
SPVMEND_API const uint32_t *spvmend_words(const spvmend_context *context, size_t *count);

/* The module as assembly text, under --emit-text; otherwise NULL. */
SPVMEND_API const char *spvmend_text(const spvmend_context *context);

/* One JSON object that says what the application must set up, if enabled; otherwise NULL. */
SPVMEND_API const char *spvmend_heap_report(const spvmend_context *context);

/* --- Results that are the same --- */

/* Two results share one only if they are the same module, apart from id numbers and the order of
 * declarations. Compare only those that one release has made. */
typedef struct {
    uint8_t bytes[32];
} spvmend_fingerprint;

/* Whether every run finds its result's fingerprint. Off by default. */
SPVMEND_API void spvmend_enable_fingerprint(spvmend_context *context, bool enabled);

/* A result like the others; NULL unless it is enabled, or the callback below was asked. */
SPVMEND_API const spvmend_fingerprint *spvmend_get_fingerprint(const spvmend_context *context);

/* The callback is asked before a result is validated, and true skips that. Answer true only for
 * the fingerprint of a run that succeeded with the same flags, in any context. */
typedef bool (*spvmend_known_result_callback)(void *user, const spvmend_fingerprint *fingerprint);
SPVMEND_API void spvmend_set_known_result_callback(spvmend_context *context,
                                                   spvmend_known_result_callback callback,
                                                   void *user);

/* --- Stages of a pipeline --- */

/* No pipeline has more. */
#define SPVMEND_MOST_STAGES 5

typedef struct {
    const void *bytes;
    size_t size;
} spvmend_input;

/* A run on all stages of one graphics pipeline, in any order, as --link-stages does it. Each input
 * is like that of spvmend_run, and has one entry point. The results fit only each other. */
SPVMEND_API spvmend_status spvmend_link_stages(spvmend_context *context,
                                               const spvmend_input *inputs, size_t count);

/* Makes spvmend_words and the others give the results for that input of spvmend_link_stages; at
 * first they give those for input 0. Results that were taken before stay valid. False if there is
 * no such input. */
SPVMEND_API bool spvmend_select_stage(spvmend_context *context, size_t input);

/* What the output of a run reads of the stage before it, in ascending order. The built-ins are
 * SPIR-V's numbers for Position, PointSize, ClipDistance and CullDistance; a fragment shader counts
 * as reading all four. --eliminate-dead-outputs takes such a list for the stage before. */
typedef struct {
    const uint32_t *locations, *built_ins;
    size_t location_count, built_in_count;
} spvmend_live_inputs;

/* Whether runs also find that, for which a module must have one entry point. Off by default. */
SPVMEND_API void spvmend_enable_live_inputs(spvmend_context *context, bool enabled);

/* A result like the others; NULL unless enabled. */
SPVMEND_API const spvmend_live_inputs *spvmend_get_live_inputs(const spvmend_context *context);

/* --- Variants --- */

/* A module that is ready to be specialized. It never changes, so any number of contexts may use it
 * at once, each on its own thread. */
typedef struct spvmend_prepared spvmend_prepared;

/* spvmend_run, with the specialization constants left open, which also gives `*prepared`. That is
 * one of the context's results, and lasts as long as they do. After a failure it is NULL. */
SPVMEND_API spvmend_status spvmend_prepare(spvmend_context *context, const void *input, size_t size,
                                           const spvmend_prepared **prepared);

typedef struct {
    uint32_t id;   /* the SpecId */
    uint64_t bits; /* of the integer or the float, in the low bits. A bool is true unless 0 */
} spvmend_constant;

/* Bakes in the constants, leaves the others open, and removes the code that they turn off. Then
 * the context, which must not be the one that prepared, goes on as spvmend_run would. One that has
 * no flag but --skip-validation is the fastest by far. An id that the module lacks is a warning. */
SPVMEND_API spvmend_status spvmend_specialize(spvmend_context *context,
                                              const spvmend_prepared *prepared,
                                              const spvmend_constant *constants, size_t count);

/* --- Checking --- */

typedef enum { SPVMEND_SAME = 0, SPVMEND_DIFFERENT = 1, SPVMEND_CANNOT_TELL = 2 } spvmend_verdict;

/* What one module has at the place of a difference. What is unknown is NULL or 0. */
typedef struct {
    const char *value, *function, *file;
    uint32_t line;
} spvmend_compared_side;

/* Absent strings are NULL. Text may come from the modules and hold any bytes. */
typedef struct {
    spvmend_verdict verdict;
    const char *summary;      /* the verdict, with its reason or its coverage */
    const char *reason;       /* unless they are the same */
    uint32_t inputs;          /* that were run */
    uint32_t agreed, rounded; /* those on which the modules agree, and only up to rounding */
    uint32_t blocks, reached; /* of the first module, and those that the agreeing inputs reach */

    const char *entry_point, *place; /* of a difference */
    uint64_t seed;
    spvmend_compared_side first, second;

    /* Under --check: the repairs that came before the comparison, and the flags that it skipped. */
    const char *repairs, *left_out;
} spvmend_comparison;

/* A run that transforms nothing, but finds out whether `second` does all that `first` defines. Each
 * is like the input of spvmend_run. The context's flags say how heaps are laid out and how floats
 * compare. Any verdict is SPVMEND_OK. */
SPVMEND_API spvmend_status spvmend_compare(spvmend_context *context, spvmend_input first,
                                           spvmend_input second);

/* The same for two pipelines, in which each stage reads what the one before it wrote. `inputs` has
 * the stages of the first, in any order, and then as many of the second. */
SPVMEND_API spvmend_status spvmend_compare_stages(spvmend_context *context,
                                                  const spvmend_input *inputs, size_t stage_count);

/* A result of those two, and of a run under --check; otherwise NULL. Such a run fails with
 * SPVMEND_ERROR_INTERNAL if its output differs. */
SPVMEND_API const spvmend_comparison *spvmend_get_comparison(const spvmend_context *context);

/* --- Beside DXC --- */

/* What a host is to pass to IDxcCompiler3::Compile. It lasts as long as the context. */
typedef struct {
    /* Whether DXC's object must then go through spvmend_run. If not, as without -spirv or under
     * -P, what DXC returns is final. */
    bool needs_run;
    size_t count;
    const char *const *arguments;         /* in UTF-8, and then NULL */
    const wchar_t *const *wide_arguments; /* the same */
} spvmend_dxc_call;

/* Takes the arguments that DXC would have been given, among which spvmend's flags may stand, and
 * adds the flags that do what DXC does after generating code. Call one of the two once on a
 * context, which then serves every shader that is compiled with those options. On failure `*call`
 * is NULL and the context is as it was. */
SPVMEND_API spvmend_status spvmend_translate_dxc(spvmend_context *context,
                                                 const char *const *arguments, size_t count,
                                                 const spvmend_dxc_call **call);
SPVMEND_API spvmend_status spvmend_translate_dxc_wide(spvmend_context *context,
                                                      const wchar_t *const *arguments, size_t count,
                                                      const spvmend_dxc_call **call);

/* DXC's module does not show [[vk::combinedImageSampler]]. This finds the attribute in `size` bytes
 * of preprocessed HLSL, for later runs to combine what it marks. It replaces what an earlier call
 * found. */
SPVMEND_API spvmend_status spvmend_scan_dxc_source(spvmend_context *context, const char *source,
                                                   size_t size);

/* --- Messages --- */

typedef enum {
    SPVMEND_SEVERITY_ERROR = 0,
    SPVMEND_SEVERITY_WARNING = 1,
    SPVMEND_SEVERITY_NOTE = 2 /* adds to the error or warning before it */
} spvmend_severity;

/* It and its strings last only for the callback. Absent strings are NULL. Text may come from the
 * module and hold any bytes, so show it through spvmend_format_diagnostic. */
typedef struct {
    spvmend_severity severity;
    const char *code;        /* stable, such as "cut-module"; NULL for a note */
    const char *message;     /* never NULL */
    const char *function;    /* as it was named before inlining */
    const char *file;        /* the shader's source; if NULL, a line is one of the input text */
    uint32_t line, column;   /* from 1; 0 when unknown */
    const char *source_line; /* the text of that line */
    uint32_t input;          /* which one it is about, where a call has several; otherwise 0 */
} spvmend_diagnostic;

/* Without a callback, diagnostics are dropped. */
typedef void (*spvmend_diagnostic_callback)(void *user, const spvmend_diagnostic *diagnostic);
SPVMEND_API void spvmend_set_diagnostic_callback(spvmend_context *context,
                                                 spvmend_diagnostic_callback callback, void *user);

/* Renders a diagnostic as compilers do, in whole lines of UTF-8, with control characters from the
 * module made harmless. `input_name` leads it if there is no source file, and may be NULL.
 * `colour` adds ANSI colours. Like snprintf, it writes at most `size` bytes, NUL included, and
 * returns the length of the whole text. */
SPVMEND_API size_t spvmend_format_diagnostic(const spvmend_diagnostic *diagnostic,
                                             const char *input_name, bool colour, char *buffer,
                                             size_t size);

/* Gets what --print-all and --time-report produce, in whole lines. The listings quote the
 * module's strings as they are. */
typedef void (*spvmend_log_callback)(void *user, const char *text);
SPVMEND_API void spvmend_set_log_callback(spvmend_context *context, spvmend_log_callback callback,
                                          void *user);

/* --- Versions --- */

/* The SPVMEND_VERSION that the library was built with. */
SPVMEND_API const char *spvmend_version(void);

/* SPIRV-Tools' version, or NULL in a build without it. Such a build validates nothing, and refuses
 * assembly text. */
SPVMEND_API const char *spvmend_validator_version(void);

#ifdef __cplusplus
}
#endif

#endif
