/* The operating-system calls for Linux and other POSIX systems. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "os/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

/* --- This process --- */

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    (void)sigaction(number, &action, NULL);
}

/* Each is opened the wrong way round, so that using it fails as it would have. */
static void occupy_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void os_start_program(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
    (void)argc;
    (void)argv;
    occupy_closed_streams();
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

static _Atomic bool interrupted;

static void wake(int number)
{
    (void)number;
}

static void mask_alarms(int how)
{
    sigset_t alarms;
    (void)sigemptyset(&alarms);
    (void)sigaddset(&alarms, SIGALRM);
    (void)pthread_sigmask(how, &alarms, NULL);
}

/* The signal reaches one thread, and perhaps just before that starts to wait. So alarms follow,
 * each of which breaks one wait. The first leaves a slow reader time to take what is left. */
static void note_interrupt(int number)
{
    (void)number;
    const struct itimerval alarms = {.it_value.tv_usec = 500000, .it_interval.tv_usec = 10000};
    if (atomic_exchange(&interrupted, true))
        return;
    (void)sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL);
    (void)setitimer(ITIMER_REAL, &alarms, NULL);
}

/* A signal that nohup or a shell told us to ignore stays ignored, and a profiler keeps its own. */
static void catch_interrupt(int number)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        handle(number, note_interrupt);
}

/* These are all the signals that end a process from outside. */
void os_catch_interrupts(void)
{
    mask_alarms(SIG_UNBLOCK);
    const int numbers[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                           SIGUSR2, SIGALRM, SIGXCPU, SIGPROF, SIGVTALRM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        catch_interrupt(numbers[i]);
#ifdef __linux__
    catch_interrupt(SIGIO);
    catch_interrupt(SIGPWR);
    catch_interrupt(SIGSTKFLT);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_interrupt(number);
#endif
}

bool os_interrupted(void)
{
    return interrupted;
}

double os_seconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* Replaces the last name in `path`, which has PATH_MAX bytes. */
static bool move_to_sibling(char *path, const char *name)
{
    size_t folder = os_is_absolute(name) ? 0 : (size_t)(os_base_name(path) - path);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + folder, PATH_MAX - folder, "%s", name) < PATH_MAX - folder;
}

static bool read_link(const char *path, char *target)
{
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = '\0';
    return length > 0;
}

char *os_program_path(void)
{
    char path[PATH_MAX];
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){PATH_MAX}) == 0 ? realpath(path, NULL) : NULL;
#else
    return read_link("/proc/self/exe", path) ? strdup(path) : NULL;
#endif
}

char *os_get_variable(const char *name)
{
    const char *value = getenv(name);
    return value ? strdup(value) : NULL;
}

bool os_set_variable(const char *name, const char *value)
{
    return setenv(name, value, true) == 0;
}

const void *os_load_symbol(const char *path, const char *symbol, const char **problem)
{
    char full[PATH_MAX] = "", *program = os_program_path();
    bool is_placed = program && move_to_sibling(full, program) && move_to_sibling(full, path);
    free(program);
    if (!is_placed) {
        *problem = "the program cannot find its own folder";
        return NULL;
    }
    void *library = dlopen(full, RTLD_LAZY | RTLD_GLOBAL);
    const void *found = library ? dlsym(library, symbol) : NULL;
    *problem = found ? NULL : dlerror();
    return found;
}

bool os_has_symbol(const char *symbol)
{
    return dlsym(RTLD_DEFAULT, symbol) != NULL;
}

void *os_reserve_memory(size_t size)
{
    /* A huge page must start at a multiple of its size, so map more and trim both ends. */
    const size_t huge_page = 2 << 20;
    char *mapped = mmap(NULL, size + huge_page, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
        return NULL;
    size_t lead = -(size_t)mapped % huge_page;
    if (lead)
        (void)munmap(mapped, lead);
    (void)munmap(mapped + lead + size, huge_page - lead);
#ifdef MADV_HUGEPAGE
    (void)madvise(mapped + lead, size, MADV_HUGEPAGE);
#endif
    return mapped + lead;
}

void os_release_memory(void *memory, size_t size)
{
    (void)munmap(memory, size);
}

/* --- Files --- */

static OsFacts facts_of(const struct stat *status)
{
    OsKind kind = S_ISREG(status->st_mode)   ? OS_FILE
                  : S_ISDIR(status->st_mode) ? OS_FOLDER
                                             : OS_DEVICE;
    return (OsFacts){kind, (uint64_t)status->st_size, status->st_dev, status->st_ino,
                     S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode)};
}

OsFacts os_inspect(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? facts_of(&status) : (OsFacts){.kind = OS_ABSENT};
}

OsFacts os_inspect_stream(FILE *stream)
{
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? facts_of(&status) : (OsFacts){.kind = OS_ABSENT};
}

bool os_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool os_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool os_is_separator(char character)
{
    return character == '/';
}

int os_compare_names(const char *a, const char *b)
{
    return strcmp(a, b);
}

char *os_current_folder(void)
{
    return realpath(".", NULL);
}

enum { MOST_LINKS = 40 };

/* Takes `resolved`, which is empty for the root and has PATH_MAX bytes, along `path`. */
static bool walk_path(char *resolved, const char *path, int *links)
{
    if (os_is_absolute(path))
        *resolved = '\0';
    for (size_t length = 0; *path; path += length + strspn(path + length, "/")) {
        length = strcspn(path, "/");
        size_t folder = strlen(resolved), room = PATH_MAX - folder;
        if (length == 2 && path[0] == '.' && path[1] == '.' && folder)
            *strrchr(resolved, '/') = '\0';
        if (length <= 2 && strspn(path, ".") == length)
            continue;
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(resolved + folder, room, "/%.*s", (int)length, path) >= room)
            return false;
        char target[PATH_MAX];
        if (!read_link(resolved, target))
            continue;
        resolved[folder] = '\0';
        errno = ELOOP;
        if (++*links > MOST_LINKS || !walk_path(resolved, target, links))
            return false;
    }
    return true;
}

char *os_resolve(const char *path)
{
    char resolved[PATH_MAX] = "";
    if (!os_is_absolute(path) && !getcwd(resolved, sizeof resolved))
        return NULL;
    if (strcmp(resolved, "/") == 0)
        *resolved = '\0';
    int links = 0;
    return walk_path(resolved, path, &links) ? strdup(*resolved ? resolved : "/") : NULL;
}

char *os_make_temp_folder(const char *prefix)
{
    const char *parent = getenv("TMPDIR");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%sXXXXXX", parent && *parent ? parent : "/tmp", prefix);
    return mkdtemp(path) ? realpath(path, NULL) : NULL;
}

bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            going = visit(user, entry->d_name);
    (void)closedir(folder);
    return going;
}

FILE *system_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

FILE *system_create_like(const char *path, const char *model)
{
    struct stat status;
    bool exists = stat(model, &status) == 0;
    if (exists && access(model, W_OK) != 0)
        return NULL;
    FILE *stream = fopen(path, "wbx");
    if (stream && exists)
        (void)fchmod(fileno(stream), status.st_mode & 0777);
    return stream;
}

char *system_follow_links(const char *path)
{
    char current[PATH_MAX] = "", next[PATH_MAX];
    if (!move_to_sibling(current, path))
        return NULL;
    for (int links = 0; links < MOST_LINKS; links++) {
        if (!read_link(current, next))
            return strdup(current);
        if (os_same_object(os_inspect(current), os_inspect_stream(stdout)))
            return strdup("-");
        if (!move_to_sibling(current, next))
            return NULL;
    }
    errno = ELOOP;
    return NULL;
}

bool system_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool system_remove(const char *path)
{
    return remove(path) == 0;
}

bool system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

unsigned long system_process_id(void)
{
    return (unsigned long)getpid();
}

/* --- Threads --- */

struct OsLock {
    pthread_mutex_t mutex;
};

OsLock *os_lock_create(void)
{
    OsLock *lock = malloc(sizeof *lock);
    if (lock)
        (void)pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void os_lock(OsLock *lock)
{
    (void)pthread_mutex_lock(&lock->mutex);
}

void os_unlock(OsLock *lock)
{
    (void)pthread_mutex_unlock(&lock->mutex);
}

void os_lock_destroy(OsLock *lock)
{
    (void)pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

unsigned os_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

static void *run_task(void *argument)
{
    const Task *task = argument;
    task->work(task->user);
    return NULL;
}

void os_run_threads(unsigned count, void (*work)(void *user), void *user)
{
    Task task = {work, user};
    pthread_t *threads = calloc(count, sizeof *threads);
    unsigned started = 0;
    while (threads && started + 1 < count
           && pthread_create(&threads[started], NULL, run_task, &task) == 0)
        started++;
    work(user);
    /* Otherwise the alarms that follow an interrupt would all come to this thread. */
    mask_alarms(SIG_BLOCK);
    while (started)
        (void)pthread_join(threads[--started], NULL);
    mask_alarms(SIG_UNBLOCK);
    free(threads);
}

/* --- Child processes --- */

struct OsProcess {
    pid_t id;
};

const char os_shell_quote = '\'', os_list_separator = ':', os_program_suffix[] = "";

static bool redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags, 0666);
    return opened == descriptor
           || (opened >= 0 && dup2(opened, descriptor) >= 0 && close(opened) == 0);
}

/* Runs in the child, and returns only on failure. */
static void become(const char *const *argv, const char *folder, const char *log_path)
{
    (void)setpgid(0, 0);
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    handle(SIGPIPE, SIG_DFL);
    handle(SIGXFSZ, SIG_DFL);
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY)
        && redirect(STDOUT_FILENO, log_path, O_WRONLY | O_CREAT | O_TRUNC)
        && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 && (!folder || chdir(folder) == 0))
        (void)execvp(argv[0], (char *const *)argv);
}

OsProcess *os_process_start(const char *const *argv, const char *folder, const char *log_path)
{
    /* A successful exec closes this pipe; otherwise it carries the child's errno. */
    int ends[2];
    OsProcess *process = malloc(sizeof *process);
    if (!process || pipe(ends) != 0) {
        free(process);
        return NULL;
    }
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    process->id = fork();
    if (process->id == 0) {
        become(argv, folder, log_path);
        _exit(write(ends[1], &errno, sizeof errno) < 0 ? 126 : 127);
    }
    int error = errno;
    (void)close(ends[1]);
    bool failed = process->id < 0 || read(ends[0], &error, sizeof error) > 0;
    (void)close(ends[0]);
    if (!failed)
        return process;
    os_process_close(process);
    errno = error;
    return NULL;
}

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS has it in no header */

static int spawn(pid_t *id, const char *const *argv, bool is_silent)
{
    sigset_t ignored;
    (void)sigemptyset(&ignored);
    (void)sigaddset(&ignored, SIGPIPE);
    (void)sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigdefault(&attributes, &ignored);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    for (int stream = STDOUT_FILENO; is_silent && stream <= STDERR_FILENO; stream++)
        (void)posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(id, argv[0], &actions, &attributes, (char *const *)argv, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)posix_spawnattr_destroy(&attributes);
    return error;
}

bool os_run_program(const char *const *argv, bool is_silent, OsExit *how)
{
    pid_t id = 0;
    if ((errno = spawn(&id, argv, is_silent)) != 0)
        return false;
    int status = 0;
    while (waitpid(id, &status, 0) < 0) {
        if (errno != EINTR)
            return false;
        if (interrupted)
            (void)kill(id, SIGKILL);
    }
    *how =
        WIFEXITED(status) ? (OsExit){false, WEXITSTATUS(status)} : (OsExit){true, WTERMSIG(status)};
    return true;
}

int os_exit_status(OsExit how)
{
    return how.crashed ? 128 + how.code : how.code;
}

bool os_is_program(const char *path)
{
    return os_kind_of(path) == OS_FILE && access(path, X_OK) == 0;
}

OsProcess *os_shell_start(const char *text, const char *argument, const char *folder,
                          const char *log_path)
{
    char *script = NULL;
    if (asprintf(&script, "%s \"$@\"", text) < 0)
        return NULL;
    const char *argv[] = {"/bin/sh", "-c", script, "sh", argument, NULL};
    OsProcess *process = os_process_start(argv, folder, log_path);
    free(script);
    return process;
}

bool os_process_ended(OsProcess *process, OsExit *how)
{
    /* The leader is not reaped yet, so that no other process can take its group's number. */
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return false;
    *how = (OsExit){info.si_code != CLD_EXITED, info.si_status};
    return true;
}

void os_process_wait(OsProcess *const *processes, size_t count, double seconds)
{
    /* Signals are held between the check and the sleep, or one could slip through. */
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
    handle(SIGCHLD, wake);
    bool ready = interrupted || seconds <= 0;
    for (size_t i = 0; i < count && !ready; i++)
        ready = os_process_ended(processes[i], &(OsExit){0});
    if (!ready) {
        long long nanoseconds = (long long)((seconds < 3600 ? seconds : 3600) * 1e9);
        struct timespec span = {nanoseconds / 1000000000, nanoseconds % 1000000000};
        (void)pselect(0, NULL, NULL, NULL, &span, &before);
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void os_process_close(OsProcess *process)
{
    if (process->id > 0) {
        (void)kill(-process->id, SIGKILL);
        while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    free(process);
}

#endif
