/* Removes a folder when this process ends, even by a crash or a kill. */
#ifndef SPVMEND_OS_JANITOR_H
#define SPVMEND_OS_JANITOR_H

/* For one folder, before any thread is started. It backs up the program's own cleaning, so failure
 * is not reported. On Windows it does nothing. */
void os_remove_tree_at_exit(const char *path);

#endif
