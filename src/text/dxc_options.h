/* Reads DXC's command line as DXC does, far enough to find the options that concern us. */
#ifndef SPVMEND_DXC_OPTIONS_H
#define SPVMEND_DXC_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    DXC_UNLISTED, /* an option that takes no further word, whether or not DXC has it */
    DXC_INPUT,
    DXC_FOREIGN,   /* spelled like a flag of spvmend's, and like none of DXC's */
    DXC_FRONT_END, /* an option that only DXC's front end reads */
    DXC_NO_MODULE, /* DXC does something else than compile, such as preprocessing */
    DXC_HELP,
    DXC_SPIRV,
    DXC_RAW,
    DXC_PROFILE,
    DXC_ENTRY_POINT,
    DXC_DEFINE,
    DXC_FORCED_INCLUDE,

    DXC_NO_OPTIMIZATION,
    DXC_OPTIMIZATION,
    DXC_PASS_LIST,
    DXC_NO_VALIDATION,
    DXC_ENVIRONMENT,
    DXC_GL_LAYOUT,
    DXC_SCALAR_LAYOUT,
    DXC_PRESERVE_BINDINGS,
    DXC_PRESERVE_INTERFACE,
    DXC_MAX_ID,
    DXC_FLATTEN_ARRAYS,
    DXC_PACK_SIGNATURE,
    DXC_REDUCE_LOADS,
    DXC_STRICT_FLOATS,
    DXC_INVERT_Y,
    DXC_PRINT_ALL,
    DXC_EXTENSION,
    DXC_MEMORY_MODEL,
    DXC_NATIVE_HEAP,
    DXC_EMULATED_HEAP,
    DXC_RESOURCE_STRIDE,
    DXC_SAMPLER_STRIDE,
    DXC_WARNINGS_FAIL,
    DXC_NO_WARNINGS,
    DXC_DISABLE_WARNING,

    DXC_OBJECT_FILE,
    DXC_HEADER_FILE,
    DXC_HEADER_VARIABLE,
    DXC_LISTING_FILE,
    DXC_LISTING_COLOUR,
    DXC_LISTING_OFFSETS,
    DXC_MESSAGE_FILE,
    DXC_DEPENDENCIES,
    DXC_DEPENDENCY_FILE,
    DXC_ENCODING,
    DXC_KIND_COUNT
} DxcKind;

/* One option with its values, or the input's name. */
typedef struct {
    DxcKind kind;
    const char *value; /* the first one; "" for an option that takes none */
    const char *const *words;
    size_t word_count;
} DxcArgument;

/* `left` counts the words that remain, at least one. An option whose value is missing comes back
 * as DXC_NO_MODULE, since DXC will only complain. */
DxcArgument read_dxc_argument(const char *const *words, size_t left);

/* Whether a flag that spvmend does not have is one of DXC's. */
bool is_dxc_option(const char *word);

#endif
