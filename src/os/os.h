/* Everything that differs between operating systems. posix.c and windows.c make the calls, and
 * files.c builds on them.
 *
 * Paths and arguments are UTF-8. A function that returns false or NULL has set errno. Returned
 * strings and buffers are the caller's to free(). */
#ifndef SPVMEND_OS_H
#define SPVMEND_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* --- This process --- */

/* The first call in main. It makes the arguments UTF-8 and the standard streams binary, and turns
 * a closed pipe or a file size limit into a failed write. A standard stream that is closed keeps
 * failing, and no file can take its descriptor. */
void os_start_program(int *argc, char ***argv);

/* From now on, Ctrl-C and requests to end only set the flag that os_interrupted reads. Soon after
 * one, any call that still waits for a pipe or a terminal fails with EINTR, on every thread. */
void os_catch_interrupts(void);
bool os_interrupted(void);

char *os_program_path(void);             /* this program's own file */
char *os_get_variable(const char *name); /* of the environment; NULL if it is not set */
bool os_set_variable(const char *name, const char *value);

double os_seconds(void); /* monotonic */
bool os_is_terminal(FILE *stream);

/* Loads the library at `path`, relative to the program's folder, for good, and finds a symbol.
 * What it exports also serves the libraries that are loaded after it. On failure, `*problem` is
 * text that lasts until the thread's next call. Not on Windows, which has no plug-in. */
const void *os_load_symbol(const char *path, const char *symbol, const char **problem);
bool os_has_symbol(const char *symbol); /* among what is loaded; not on Windows either */

/* Memory that costs nothing until it is touched, in huge pages where the system offers them. */
void *os_reserve_memory(size_t size);
void os_release_memory(void *memory, size_t size);

/* --- Files --- */

typedef enum { OS_ABSENT, OS_FILE, OS_FOLDER, OS_DEVICE } OsKind;

typedef struct {
    OsKind kind;
    uint64_t size;
    uint64_t volume, index; /* together, they tell a file or folder from all others */
    bool is_pipe;           /* a device that passes on all that is written to it */
} OsFacts;

OsFacts os_inspect(const char *path); /* follows links; pipes count as devices */
OsFacts os_inspect_stream(FILE *stream);
OsKind os_kind_of(const char *path);
bool os_is_link(const char *path);
bool os_is_absolute(const char *path);
bool os_is_separator(char character);
bool os_same_object(OsFacts a, OsFacts b);
bool os_same_file(const char *a, const char *b);
int os_compare_names(const char *a, const char *b); /* without case where file names are */
const char *os_base_name(const char *path);         /* points into `path` */
char *os_join(const char *folder, const char *name);
char *os_current_folder(void);

/* The absolute path, without links, "." or "..", that writing to `path` would create or replace.
 * Neither the file nor its folders need exist. */
char *os_resolve(const char *path);

bool os_make_folder(const char *path);         /* with its parents; it may exist */
char *os_make_temp_folder(const char *prefix); /* absolute and private */
bool os_remove_tree(const char *path);         /* never follows links */

/* Visits each name but "." and "..", in no set order, until `visit` returns false. */
bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user);

/* The whole file and then a NUL. "-" is standard input. Past `limit` bytes, errno is EFBIG. */
char *os_read_file(const char *path, size_t limit, size_t *size);

/* A file that takes the place of `path` whole or not at all. A link is followed, not replaced.
 * Devices, pipes and "-", which is standard output, are written directly. */
typedef struct {
    FILE *stream;
    char *target, *temporary;
} OsOutput;

bool os_output_open(OsOutput *output, const char *path);
bool os_output_flush(OsOutput *output);   /* false if any write has failed */
bool os_output_commit(OsOutput *output);  /* closes it, even on failure */
void os_output_discard(OsOutput *output); /* harmless on a zeroed or closed one */
bool os_write_file(const char *path, const void *bytes, size_t size);

/* --- Threads --- */

typedef struct OsLock OsLock;

OsLock *os_lock_create(void);
void os_lock(OsLock *lock);
void os_unlock(OsLock *lock);
void os_lock_destroy(OsLock *lock);

unsigned os_core_count(void);

/* Runs `work` on up to `count` threads, the caller's among them, and waits for all. */
void os_run_threads(unsigned count, void (*work)(void *user), void *user);

/* --- Child processes --- */

typedef struct OsProcess OsProcess;

typedef struct {
    bool crashed; /* then `code` is the signal, or the exception on Windows */
    int code;
} OsExit;

/* Starts a program, found through PATH, as the leader of a new process group. It works in
 * `folder`, or in ours if that is NULL, reads nothing, and writes both streams to `log_path`. */
OsProcess *os_process_start(const char *const *argv, const char *folder, const char *log_path);

/* The same for shell text, followed by an argument that is never read as shell text. */
OsProcess *os_shell_start(const char *text, const char *argument, const char *folder,
                          const char *log_path);

bool os_process_ended(OsProcess *process, OsExit *how); /* never blocks */

/* Sleeps until a process has ended, an interrupt arrives or time is up. It may return early. */
void os_process_wait(OsProcess *const *processes, size_t count, double seconds);

/* Kills what is left of the whole group, and frees the handle. */
void os_process_close(OsProcess *process);

/* Runs the program at `argv[0]` as a shell would, on our terminal and streams, and waits for it. An
 * interrupt ends it too. `is_silent` discards what it prints. */
bool os_run_program(const char *const *argv, bool is_silent, OsExit *how);

int os_exit_status(OsExit how); /* as a shell reports it */
bool os_is_program(const char *path);

extern const char os_shell_quote;
extern const char os_list_separator;   /* in PATH */
extern const char os_program_suffix[]; /* ".exe", or empty */

#endif
