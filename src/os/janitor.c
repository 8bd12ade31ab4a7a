/* A process that has crashed cannot be trusted to walk a folder, and one that is killed gets no
 * chance. So a second process waits on a pipe that closes when the first one ends. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "os/janitor.h"

#include "os/os.h"

#ifdef _WIN32

void os_remove_tree_at_exit(const char *path)
{
    (void)path;
}

#else

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int lifeline;
static pid_t janitor;

static void wait_for_janitor(void)
{
    (void)close(lifeline);
    (void)waitpid(janitor, NULL, 0);
}

/* The folder is gone by the time that the parent process learns of the crash. */
static void clean_and_die(int number)
{
    wait_for_janitor();
    (void)raise(number);
}

static _Noreturn void be_janitor(int watched, const char *path)
{
    /* Signals for the whole process group must not end this one too. */
    (void)setpgid(0, 0);
    char nothing = 0;
    while (read(watched, &nothing, 1) < 0)
        continue;
    _exit(!os_remove_tree(path));
}

void os_remove_tree_at_exit(const char *path)
{
    int ends[2];
    if (pipe(ends) != 0)
        return;
    janitor = fork();
    (void)close(ends[janitor == 0]);
    if (janitor == 0)
        be_janitor(ends[0], path);
    lifeline = ends[1];
    (void)fcntl(lifeline, F_SETFD, FD_CLOEXEC);
    if (janitor < 0)
        return;

    (void)atexit(wait_for_janitor);
    const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    const struct sigaction action = {.sa_handler = clean_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        struct sigaction before;
        if (sigaction(crashes[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            (void)sigaction(crashes[i], &action, NULL);
    }
}

#endif
