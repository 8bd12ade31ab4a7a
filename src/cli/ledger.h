/* What has become of a batch's jobs: which results are the same, which job writes each, and the
 * heap report and manifest that list them.
 *
 * Jobs finish in any order, and are settled in the plan's, so that every file is the same for any
 * number of threads. Only the results that finish early wait in memory. */
#ifndef SPVMEND_CLI_LEDGER_H
#define SPVMEND_CLI_LEDGER_H

#include "cli/worker.h"
#include "support/sha256.h"

typedef struct {
    bool is_finished, has_failed;
    spvmend_fingerprint fingerprint;
    uint8_t file_hash[SHA256_BYTES]; /* for a manifest */
    size_t input_size;               /* of all stages, with the first */
    Content content;                 /* only --deduplicate keeps the bytes, until it is settled */
    char *heap_report;
} Outcome;

/* Both count jobs from 1. */
typedef struct {
    uint32_t example; /* one that had this result; 0 in an empty slot */
    uint32_t writer;  /* under --deduplicate, the one whose file holds it */
} Distinct;

typedef struct {
    const Command *command;
    Plan plan;
    Outcome *outcomes;
    Distinct *distinct; /* a hash table by fingerprint, never more than half full */
    uint32_t distinct_slots;

    OsOutput report, manifest;
    bool is_spoiled; /* there was no memory for one of their entries */

    uint32_t finished, settled, failed, duplicates;
    uint64_t bytes_in, bytes_out;
} Ledger;

Ledger make_ledger(const Command *command, Plan plan);

/* The speaker reports their errors. Close the ledger even if opening fails. A list that lacks some
 * job is not written. */
bool open_ledger(Ledger *ledger, Worker *speaker);
bool close_ledger(Ledger *ledger, Worker *speaker);

/* Takes the results of the worker's run on the jobs from `first`, and writes them unless they must
 * wait for their turn. Threads may do this at once, for different jobs. */
bool take_results(Ledger *ledger, Worker *worker, uint32_t first);

/* Only one thread at a time may call these. finish_jobs also settles all that it can. */
void finish_jobs(Ledger *ledger, Worker *worker, uint32_t first, bool succeeded);
bool has_result(const Ledger *ledger, const spvmend_fingerprint *fingerprint);

#endif
