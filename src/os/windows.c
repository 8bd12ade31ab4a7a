/* The operating-system calls for Windows, which wants its text in UTF-16. */
#include "os/system.h"

#ifdef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Sets errno from the system's last error. */
static bool check(BOOL succeeded)
{
    if (succeeded)
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        errno = ENOENT;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_BAD_EXE_FORMAT:
        errno = ENOEXEC;
        break;
    default:
        errno = EIO;
    }
    return false;
}

enum { LONGEST_TEXT = 32768 }; /* of a path, and of a command line */

typedef wchar_t Wide[LONGEST_TEXT];

/* Text that does not fit becomes empty, which no call accepts as a path. */
static wchar_t *widen(Wide wide, const char *text)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, LONGEST_TEXT))
        wide[0] = L'\0';
    return wide;
}

static char *narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    if (text)
        (void)WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* --- This process --- */

static UINT earlier_code_page;

static void restore_console(void)
{
    (void)SetConsoleOutputCP(earlier_code_page);
}

void os_start_program(int *argc, char ***argv)
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = wide ? calloc((size_t)*argc + 1, sizeof **argv) : NULL;
    for (int i = 0; *argv && i < *argc; i++)
        if (!((*argv)[i] = narrow(wide[i])))
            *argv = NULL;
    if (!*argv) {
        (void)fputs("error: out of memory\n", stderr);
        exit(1);
    }
    (void)LocalFree(wide);
    (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);

    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    if (GetConsoleMode(console, &mode)) {
        (void)SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        earlier_code_page = GetConsoleOutputCP();
        (void)SetConsoleOutputCP(CP_UTF8);
        (void)atexit(restore_console);
    }
    /* Children inherit this, so that one that crashes opens no dialog. */
    (void)SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

static HANDLE interrupt_event;

static BOOL WINAPI note_interrupt(DWORD kind)
{
    (void)kind;
    return SetEvent(interrupt_event);
}

void os_catch_interrupts(void)
{
    if (!interrupt_event && (interrupt_event = CreateEventW(NULL, TRUE, FALSE, NULL)) != NULL)
        (void)SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool os_interrupted(void)
{
    return interrupt_event && WaitForSingleObject(interrupt_event, 0) == WAIT_OBJECT_0;
}

char *os_program_path(void)
{
    Wide wide;
    return check(GetModuleFileNameW(NULL, wide, LONGEST_TEXT) != 0) ? narrow(wide) : NULL;
}

char *os_get_variable(const char *name)
{
    Wide wide_name, value;
    return GetEnvironmentVariableW(widen(wide_name, name), value, LONGEST_TEXT) ? narrow(value)
                                                                                : NULL;
}

bool os_set_variable(const char *name, const char *value)
{
    Wide wide_name, wide_value;
    return check(SetEnvironmentVariableW(widen(wide_name, name), widen(wide_value, value)));
}

double os_seconds(void)
{
    LARGE_INTEGER ticks, frequency;
    (void)QueryPerformanceCounter(&ticks);
    (void)QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

bool os_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

void *os_reserve_memory(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void os_release_memory(void *memory, size_t size)
{
    (void)size;
    (void)VirtualFree(memory, 0, MEM_RELEASE);
}

/* --- Files --- */

static HANDLE open_to_inspect(const char *path)
{
    Wide wide;
    return CreateFileW(widen(wide, path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static OsFacts facts_of(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts))
        return (OsFacts){.kind = OS_DEVICE, .is_pipe = GetFileType(file) == FILE_TYPE_PIPE};
    return (OsFacts){facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                     (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                     facts.dwVolumeSerialNumber,
                     (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow, false};
}

OsFacts os_inspect(const char *path)
{
    HANDLE file = open_to_inspect(path);
    if (!check(file != INVALID_HANDLE_VALUE))
        return (OsFacts){.kind = OS_ABSENT};
    OsFacts facts = facts_of(file);
    (void)CloseHandle(file);
    return facts;
}

OsFacts os_inspect_stream(FILE *stream)
{
    return facts_of((HANDLE)_get_osfhandle(_fileno(stream)));
}

static bool has_attribute(const char *path, DWORD attribute)
{
    Wide wide;
    DWORD attributes = GetFileAttributesW(widen(wide, path));
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & attribute;
}

bool os_is_link(const char *path)
{
    return has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT);
}

bool os_is_absolute(const char *path)
{
    return os_is_separator(path[0]) || (path[0] && path[1] == ':');
}

bool os_is_separator(char character)
{
    return character == '/' || character == '\\';
}

int os_compare_names(const char *a, const char *b)
{
    Wide first, second;
    return CompareStringOrdinal(widen(first, a), -1, widen(second, b), -1, TRUE) - CSTR_EQUAL;
}

char *os_current_folder(void)
{
    Wide wide;
    return check(GetCurrentDirectoryW(LONGEST_TEXT, wide) != 0) ? narrow(wide) : NULL;
}

/* In lower case, as file names have none. Only a link at the end is followed. */
char *os_resolve(const char *path)
{
    Wide wide, full;
    char *target = system_follow_links(path);
    bool found =
        target && check(GetFullPathNameW(widen(wide, target), LONGEST_TEXT, full, NULL) != 0);
    free(target);
    return found ? narrow(_wcslwr(full)) : NULL;
}

char *os_make_temp_folder(const char *prefix)
{
    Wide wide;
    char *parent = check(GetTempPathW(LONGEST_TEXT, wide) != 0) ? narrow(wide) : NULL, *path = NULL;
    for (unsigned number = 0; parent && !path; number++) {
        char name[128];
        (void)snprintf(name, sizeof name, "%.64s%lu-%u", prefix, system_process_id(), number);
        path = os_join(parent, name);
        if (!path || !system_make_folder(path)) {
            free(path);
            path = NULL;
            if (errno != EEXIST)
                break;
        }
    }
    free(parent);
    return path;
}

bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    char *pattern = os_join(path, "*");
    if (!pattern)
        return false;
    WIN32_FIND_DATAW entry;
    wchar_t *wide = malloc(sizeof(Wide)); /* not on the stack, because visitors recurse */
    HANDLE search = wide ? FindFirstFileW(widen(wide, pattern), &entry) : INVALID_HANDLE_VALUE;
    bool going = check(search != INVALID_HANDLE_VALUE);
    free(wide);
    free(pattern);
    if (!going)
        return false;
    do {
        char *name = narrow(entry.cFileName);
        going = name && (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || visit(user, name));
        free(name);
    } while (going && FindNextFileW(search, &entry));
    (void)FindClose(search);
    return going;
}

FILE *system_open(const char *path, const char *mode)
{
    Wide wide;
    return _wfopen(widen(wide, path), mode[0] == 'r' ? L"rb" : L"wb");
}

FILE *system_create_like(const char *path, const char *model)
{
    if (has_attribute(model, FILE_ATTRIBUTE_READONLY)) {
        errno = EACCES;
        return NULL;
    }
    Wide wide;
    HANDLE file = CreateFileW(widen(wide, path), GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (!check(file != INVALID_HANDLE_VALUE))
        return NULL;
    return _fdopen(_open_osfhandle((intptr_t)file, _O_WRONLY | _O_BINARY), "wb");
}

char *system_follow_links(const char *path)
{
    if (!os_is_link(path))
        return _strdup(path);
    Wide wide;
    HANDLE file = open_to_inspect(path);
    if (!check(file != INVALID_HANDLE_VALUE))
        return NULL;
    bool found = check(GetFinalPathNameByHandleW(file, wide, LONGEST_TEXT, 0) != 0);
    (void)CloseHandle(file);
    return found ? narrow(wide) : NULL;
}

bool system_replace(const char *from, const char *to)
{
    Wide source, target;
    return check(MoveFileExW(widen(source, from), widen(target, to), MOVEFILE_REPLACE_EXISTING));
}

bool system_remove(const char *path)
{
    Wide wide;
    bool is_folder = has_attribute(path, FILE_ATTRIBUTE_DIRECTORY);
    return check(is_folder ? RemoveDirectoryW(widen(wide, path)) : DeleteFileW(widen(wide, path)));
}

bool system_make_folder(const char *path)
{
    Wide wide;
    return check(CreateDirectoryW(widen(wide, path), NULL));
}

unsigned long system_process_id(void)
{
    return GetCurrentProcessId();
}

/* --- Threads --- */

struct OsLock {
    SRWLOCK lock; /* all zeros when free */
};

OsLock *os_lock_create(void)
{
    return calloc(1, sizeof(OsLock));
}

void os_lock(OsLock *lock)
{
    AcquireSRWLockExclusive(&lock->lock);
}

void os_unlock(OsLock *lock)
{
    ReleaseSRWLockExclusive(&lock->lock);
}

void os_lock_destroy(OsLock *lock)
{
    free(lock);
}

unsigned os_core_count(void)
{
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count ? count : 1;
}

static DWORD WINAPI run_task(void *argument)
{
    const Task *task = argument;
    task->work(task->user);
    return 0;
}

void os_run_threads(unsigned count, void (*work)(void *user), void *user)
{
    Task task = {work, user};
    HANDLE *threads = calloc(count, sizeof *threads);
    unsigned started = 0;
    while (threads && started + 1 < count
           && (threads[started] = CreateThread(NULL, 0, run_task, &task, 0, NULL)) != NULL)
        started++;
    work(user);
    while (started--) {
        (void)WaitForSingleObject(threads[started], INFINITE);
        (void)CloseHandle(threads[started]);
    }
    free(threads);
}

/* --- Child processes --- */

struct OsProcess {
    HANDLE leader, job;
};

const char os_shell_quote = '"', os_list_separator = ';', os_program_suffix[] = ".exe";

typedef struct {
    char text[LONGEST_TEXT];
    size_t length; /* counts what did not fit too */
} CommandLine;

static void append(CommandLine *line, char character, size_t times)
{
    for (; times; times--, line->length++)
        if (line->length < LONGEST_TEXT - 1)
            line->text[line->length] = character;
}

/* Quotes as the C runtime unquotes: backslashes are special only before a quote. */
static void append_argument(CommandLine *line, const char *argument)
{
    bool needs_quotes = !*argument || strpbrk(argument, " \t\n\v\"&|<>^()");
    size_t backslashes = 0;
    append(line, ' ', line->length != 0);
    append(line, '"', needs_quotes);
    for (; *argument; argument++) {
        append(line, '\\', *argument == '"' ? backslashes + 1 : 0);
        append(line, *argument, 1);
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
    }
    append(line, '\\', needs_quotes ? backslashes : 0);
    append(line, '"', needs_quotes);
}

static HANDLE open_for_child(const char *path, DWORD access, DWORD disposition)
{
    Wide wide;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(widen(wide, path), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                       disposition, FILE_ATTRIBUTE_NORMAL, NULL);
}

static HANDLE share_with_child(DWORD stream)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    (void)DuplicateHandle(self, GetStdHandle(stream), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

/* Without a log, the child has our streams. */
static OsProcess *start(const CommandLine *line, const char *folder, const char *log_path)
{
    errno = E2BIG;
    OsProcess *process = line->length < LONGEST_TEXT ? calloc(1, sizeof *process) : NULL;
    if (!process)
        return NULL;
    Wide command, directory;
    STARTUPINFOW setup = {.cb = sizeof setup, .dwFlags = STARTF_USESTDHANDLES};
    if (log_path) {
        setup.hStdInput = open_for_child("NUL", GENERIC_READ, OPEN_EXISTING);
        setup.hStdOutput = setup.hStdError = open_for_child(log_path, GENERIC_WRITE, CREATE_ALWAYS);
    } else {
        setup.hStdInput = share_with_child(STD_INPUT_HANDLE);
        setup.hStdOutput = share_with_child(STD_OUTPUT_HANDLE);
        setup.hStdError = share_with_child(STD_ERROR_HANDLE);
    }
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    /* It starts suspended, so that it can make no child outside the job. */
    PROCESS_INFORMATION child = {0};
    bool started = check(setup.hStdOutput != INVALID_HANDLE_VALUE
                         && (process->job = CreateJobObjectW(NULL, NULL)) != NULL
                         && SetInformationJobObject(process->job, JobObjectExtendedLimitInformation,
                                                    &limits, sizeof limits)
                         && CreateProcessW(NULL, widen(command, line->text), NULL, NULL, TRUE,
                                           CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, NULL,
                                           folder ? widen(directory, folder) : NULL, &setup, &child)
                         && AssignProcessToJobObject(process->job, child.hProcess)
                         && ResumeThread(child.hThread) != (DWORD)-1);
    process->leader = child.hProcess;
    (void)CloseHandle(child.hThread);
    (void)CloseHandle(setup.hStdInput);
    (void)CloseHandle(setup.hStdOutput);
    if (!log_path)
        (void)CloseHandle(setup.hStdError);
    if (!started)
        os_process_close(process);
    return started ? process : NULL;
}

OsProcess *os_process_start(const char *const *argv, const char *folder, const char *log_path)
{
    CommandLine line = {0};
    for (; *argv; argv++)
        append_argument(&line, *argv);
    return start(&line, folder, log_path);
}

bool os_run_program(const char *const *argv, bool is_silent, OsExit *how)
{
    CommandLine line = {0};
    for (; *argv; argv++)
        append_argument(&line, *argv);
    OsProcess *process = start(&line, NULL, is_silent ? "NUL" : NULL);
    if (!process)
        return false;
    while (!os_process_ended(process, how) && !os_interrupted())
        os_process_wait(&process, 1, 3600);
    os_process_close(process);
    return true;
}

int os_exit_status(OsExit how)
{
    return how.code;
}

bool os_is_program(const char *path)
{
    Wide wide;
    DWORD type = 0;
    return GetBinaryTypeW(widen(wide, path), &type);
}

OsProcess *os_shell_start(const char *text, const char *argument, const char *folder,
                          const char *log_path)
{
    /* cmd expands %NAME% even within quotes, but does not look again at what it expanded. */
    if (!os_set_variable("SPVMEND_ARGUMENT", argument))
        return NULL;
    CommandLine line = {0};
    line.length = (size_t)snprintf(line.text, sizeof line.text,
                                   "cmd.exe /d /s /c \"%s \"%%SPVMEND_ARGUMENT%%\"\"", text);
    return start(&line, folder, log_path);
}

bool os_process_ended(OsProcess *process, OsExit *how)
{
    DWORD code = 0;
    if (WaitForSingleObject(process->leader, 0) != WAIT_OBJECT_0
        || !GetExitCodeProcess(process->leader, &code))
        return false;
    /* An exception's status, or a breakpoint's; not a small negative number given to exit. */
    *how = (OsExit){code >= 0x80000000u && code < 0xf0000000u, (int)code};
    return true;
}

void os_process_wait(OsProcess *const *processes, size_t count, double seconds)
{
    HANDLE handles[MAXIMUM_WAIT_OBJECTS] = {interrupt_event};
    DWORD used = interrupt_event != NULL;
    /* One wait cannot watch them all, so it must be short. */
    double longest = count < MAXIMUM_WAIT_OBJECTS ? 3600 : 0.01;
    for (size_t i = 0; i < count && used < MAXIMUM_WAIT_OBJECTS; i++)
        handles[used++] = processes[i]->leader;
    if (used && seconds > 0)
        (void)WaitForMultipleObjects(used, handles, FALSE,
                                     (DWORD)((seconds < longest ? seconds : longest) * 1000) + 1);
}

void os_process_close(OsProcess *process)
{
    if (process->job)
        (void)TerminateJobObject(process->job, 1);
    if (process->leader) {
        (void)TerminateProcess(process->leader, 1);
        (void)WaitForSingleObject(process->leader, INFINITE);
    }
    (void)CloseHandle(process->leader);
    (void)CloseHandle(process->job);
    free(process);
}

#endif
