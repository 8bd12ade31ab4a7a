/* Validation and assembly text, which SPIRV-Tools does for us. It never transforms a module. */
#ifndef SPVMEND_TOOLS_H
#define SPVMEND_TOOLS_H

#include "text/options.h"
#include "tools/bridge/bridge.h"

/* Start one zeroed, and close it even after a failed run. */
typedef struct {
    const Bridge *bridge;
    void *reply; /* held here while we copy it, because the copy may leave the run */
} Tools;

typedef struct {
    const char *name;
    uint8_t spirv_minor; /* the newest SPIR-V 1.x that it takes */
    bool is_vulkan;
} Environment;

typedef struct {
    const Environment *environment; /* NULL for the default, which has no Vulkan rules */
    uint32_t relaxed;               /* RELAX_ bits */
    uint32_t max_id_bound;          /* 0 for SPIR-V's own */
} ValidatorOptions;

/* The flags that waive a rule, each with its RELAX_ bit as its number. They set ValidatorOptions.
 */
extern const Option relaxations[];

/* For --target-env. The field is a `const Environment *`. */
Setter set_environment;

const Environment *find_environment(const char *name); /* NULL if unknown */
const Environment *lowest_vulkan_for(uint32_t spirv_version);

/* False in a build without SPIRV-Tools, and on Windows without its DLL. There, and where it fails
 * to load, validating, assembling and disassembling fail the run. */
bool can_validate(void);

/* For a run that wanted validation and cannot have it. Silent in a build without SPIRV-Tools. */
void warn_of_no_validator(Arena *arena);

const char *tools_version(void); /* NULL without SPIRV-Tools */
void tools_close(Tools *tools);

typedef struct {
    const char *text;   /* NULL if the module is valid */
    size_t instruction; /* its position in the module, from 1; 0 if unknown */
} Complaint;

/* Results live in `arena`. */
Complaint validate_words(Tools *tools, Arena *arena, const ValidatorOptions *options,
                         const uint32_t *words, size_t count);
Words assemble_text(Tools *tools, Arena *arena, const char *text, size_t length);
const char *disassemble_words(Tools *tools, Arena *arena, const uint32_t *words, size_t count,
                              uint32_t extras);

#endif
