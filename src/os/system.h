/* What files.c needs from the system's file, beyond os.h. */
#ifndef SPVMEND_OS_SYSTEM_H
#define SPVMEND_OS_SYSTEM_H

#include "os/os.h"

FILE *system_open(const char *path, const char *mode);

/* Creates `path`, which must not exist, with the permissions of `model` if that does. It fails if
 * `model` is read-only, because replacing the file would get around that. */
FILE *system_create_like(const char *path, const char *model);

/* Where a chain of links ends, which need not exist. "-" if that is our standard output. */
char *system_follow_links(const char *path);

bool system_replace(const char *from, const char *to);
bool system_remove(const char *path); /* a file, a link or an empty folder */
bool system_make_folder(const char *path);
unsigned long system_process_id(void);

/* What a new thread is started with. */
typedef struct {
    void (*work)(void *user);
    void *user;
} Task;

#endif
