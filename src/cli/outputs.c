#include "cli/outputs.h"

#include <stdlib.h>

static bool make_parent(char *path)
{
    char *name = (char *)os_base_name(path), first = *name;
    *name = '\0';
    bool made = os_make_folder(path);
    *name = first;
    return made;
}

/* Linked stages fit only each other, so all are complete before any takes its place. */
bool write_modules(Worker *worker, const char *folder, const Job *jobs, const Content *contents,
                   uint32_t count)
{
    OsOutput outputs[SPVMEND_MOST_STAGES] = {{0}};
    char *paths[SPVMEND_MOST_STAGES] = {0};
    bool written = true;
    for (uint32_t i = 0; i < count && written; i++) {
        if (!contents[i].bytes)
            continue;
        char *path = paths[i] = os_join(folder, jobs[i].name);
        worker->input = jobs[i].input;
        written = check_write(worker, path && make_parent(path), path ? path : jobs[i].name)
                  && stage_module(worker, &outputs[i], path, contents[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (written && paths[i])
            written = check_write(worker, os_output_commit(&outputs[i]), paths[i]);
        os_output_discard(&outputs[i]);
        free(paths[i]);
    }
    return written;
}
