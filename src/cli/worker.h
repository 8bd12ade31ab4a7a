/* A library context set up from the command line, which takes files through one at a time. Its
 * functions report their own errors, and are safe on any one thread. */
#ifndef SPVMEND_WORKER_H
#define SPVMEND_WORKER_H

#include "cli/plan.h"
#include "cli/pool.h"
#include "os/os.h"

/* What --check has found. */
typedef struct {
    unsigned long counts[3]; /* by spvmend_verdict */
    double coverage;         /* over those that are the same, the sum of the shares reached */
} Verdicts;

typedef struct {
    Pool pool;
    spvmend_context *context;
    const char *input; /* its name in messages */
    const Job *stages; /* while it links them */
    size_t input_size;
    Verdicts verdicts;

    /* In a batch, messages wait here, so that those of one module appear together. */
    bool holds_messages;
    char *messages;
    size_t message_length, message_capacity;
} Worker;

/* The worker starts zeroed and must not move. Close it even if opening fails. */
bool open_worker(Worker *worker, const Command *command);
void close_worker(Worker *worker);

/* Leaves the results in the context. */
bool transform_file(Worker *worker, const char *path);
bool link_files(Worker *worker, const Job *stages, uint32_t count);

/* What goes in a module's file. A NUL follows text. */
typedef struct {
    const void *bytes;
    size_t size;
    bool is_text;
} Content;

Content content_of(const Worker *worker); /* of the result that its context gives */

/* Writes to a file that is left for the caller to commit. */
bool stage_module(Worker *worker, OsOutput *output, const char *path, Content content);

/* Reports an error, and returns false. */
bool complain(Worker *worker, const char *code, const char *message);

/* Passes `succeeded` on, after reporting errno if it is false. */
bool check_write(Worker *worker, bool succeeded, const char *path);

void print_messages(Worker *worker);

#endif
