/* The bridge is the only code that calls SPIRV-Tools. It may be in a file of its own, loaded at
 * run time, so it uses nothing else of ours. */
#ifndef SPVMEND_TOOLS_BRIDGE_H
#define SPVMEND_TOOLS_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rules that the validator can be told to waive. */
enum {
    RELAX_BEFORE_LEGALIZATION = 1,
    RELAX_LOGICAL_POINTER = 2,
    RELAX_STRUCT_STORE = 4,
    RELAX_BLOCK_LAYOUT = 8,
    RELAX_SCALAR_LAYOUT = 16,
    RELAX_WORKGROUP_SCALAR_LAYOUT = 32,
    RELAX_SKIP_LAYOUT = 64,
    RELAX_UNIFORM_STANDARD_LAYOUT = 128,
    RELAX_TEXEL_OFFSETS = 256,
    RELAX_LOCAL_SIZE_ID = 512,
    RELAX_BITWISE_WIDTHS = 1024,
};

/* What assembly text can be told to show. */
enum { TEXT_COLOUR = 1, TEXT_OFFSETS = 2 };

typedef enum { BRIDGE_DONE, BRIDGE_REJECTED, BRIDGE_THREW, BRIDGE_NO_MEMORY } BridgeOutcome;

typedef struct {
    BridgeOutcome outcome;
    void *bytes; /* the result or the complaint, from malloc; may be NULL */
    size_t size;
    size_t line, column; /* in assembly text, from 0 */
    size_t instruction;  /* the one that the validator rejects, from 1; 0 if none */
} BridgeReply;

typedef struct {
    const char *(*version)(void);
    /* SPIRV-Tools reads and writes numbers in the global C++ locale, which belongs to the host and
     * all its threads. This says whether that spells them as SPIR-V's assembly does. */
    bool (*has_plain_numbers)(void);
    BridgeReply (*validate)(const uint32_t *words, size_t count, const char *environment,
                            uint32_t relaxed, uint32_t max_id_bound);
    BridgeReply (*assemble)(const char *text, size_t length);
    BridgeReply (*disassemble)(const uint32_t *words, size_t count, uint32_t extras);
} Bridge;

typedef struct {
    const Bridge *(*open)(const char **problem); /* as find_bridge */
} BridgeEntry;

#ifdef BRIDGE_IS_SHARED
__attribute__((visibility("default")))
#endif
extern const BridgeEntry spvmend_bridge;

/* The build picks one of the three find_*.c files here, which defines the rest. */

typedef enum {
    BRIDGE_LEFT_OUT, /* nothing is validated, as the builder chose */
    BRIDGE_OPTIONAL, /* SPIRV-Tools is the user's to install; without it, a run warns */
    BRIDGE_REQUIRED, /* it comes with us; without it, a run fails */
} BridgeNeed;

extern const BridgeNeed bridge_need;

/* NULL, with the reason, if SPIRV-Tools is not to be had. */
const Bridge *find_bridge(const char **problem);

#ifdef __cplusplus
}
#endif

#endif
