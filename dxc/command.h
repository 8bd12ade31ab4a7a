/* One command line of spvmend-dxc. All that it holds lives in the arena, and a failure jumps to
 * that arena's runtime. */
#ifndef SPVMEND_DXC_COMMAND_H
#define SPVMEND_DXC_COMMAND_H

#include "spvmend.h"
#include "text/dxc_options.h"
#include "text/options.h"

typedef struct {
    Arena *arena;
    spvmend_context *context;

    /* The value that each option had last, or NULL. */
    const char *last[DXC_KIND_COUNT];
    const char *heap_report;
    bool emits_text;        /* --emit-text puts the listing where the module would go */
    bool uses_preprocessor; /* an option may bring text into the source that concerns us */

    bool makes_module; /* if not, DXC does all the work */
    Strings for_dxc;   /* if it does, without the options that name outputs or stop DXC early */
    Strings withheld;  /* the options that DXC would have recorded in the module, and never sees */

    const char *compiler; /* the real DXC, once it is found */
    char *folder;         /* the temporary one, once it is made; for free() */
    bool holds_messages;  /* for the file that -Fe names */
    char *messages;       /* for free() */
} Command;

#define give_up(command, ...) runtime_fail((command)->arena->runtime, FAILURE_INPUT, __VA_ARGS__)

/* Leaves unless the library succeeded. It has said why not. */
void require_success(const Command *command, spvmend_status status);

/* Fills the command and configures its context. */
void parse_dxc_command(Command *command, const char *const *words, size_t count);

/* response_files.c. Replaces each @FILE with the words in it. */
Strings expand_response_files(Command *command, const char *const *words, size_t count);

/* compiler.c. Runs the real DXC on `for_dxc` and then `more`, and returns its exit status. */
int run_dxc(Command *command, const char *const *more, size_t count, bool is_silent);

/* files.c */
typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

Bytes read_whole_file(Command *command, const char *path); /* a NUL follows the bytes */
const char *read_text_file(Command *command, const char *path);

/* Moves a string that must be freed into the arena. NULL becomes empty. */
const char *adopt_text(Command *command, char *text);
const char *temporary_file(Command *command, const char *name);

/* outputs.c */
void check_output_names(Command *command);
bool needs_listing(const Command *command);
void write_outputs(Command *command);

/* Adds to those of DXC in the file that -Fe names. */
void write_messages(Command *command, const char *text);

/* DXC has written `listed`, with `object` as the target. */
void write_dependencies(Command *command, const char *listed, const char *object);

/* raw_module.c. Whether a single sampler and a single image have one binding. */
bool shares_sampler_binding(Arena *arena, Bytes module);

/* Replaces some text of the command line that debug information records. */
Bytes replace_recorded_text(Arena *arena, Bytes module, const char *old_text, const char *new_text);

#endif
