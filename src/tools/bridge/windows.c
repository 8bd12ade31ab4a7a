/* Loads the Vulkan SDK's SPIRV-Tools and catches its exceptions, on Windows. */
#include "tools/bridge/spirv_tools.h"

#ifdef _WIN32

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LIBRARY "SPIRV-Tools-shared.dll"

enum { LONGEST_PATH = 32768 };

/* Written once, by `load`. */
static SpirvTools loaded;
static const char *load_problem = "there is no " LIBRARY " beside spvmend or in %VULKAN_SDK%\\Bin";

static bool fill(SpirvTools *tools, HMODULE library)
{
#define FIND(result, name, parameters)                                                             \
    &&(tools->name = (result(*) parameters)(void (*)(void))GetProcAddress(library, #name)) != NULL
    return library SPIRV_TOOLS_FUNCTIONS(FIND);
}

/* `path` has `length` characters of a folder. By its full path, the file is loaded even if the
 * host has another of that name. */
static bool load_from(wchar_t *path, size_t length, const wchar_t *rest)
{
    if (!length || length + wcslen(rest) >= LONGEST_PATH)
        return false;
    wmemcpy(path + length, rest, wcslen(rest) + 1);
    for (wchar_t *slash = path; (slash = wcschr(slash, L'/')) != NULL;)
        *slash = L'\\';
    if (GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES)
        return false;

    HMODULE library = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library) {
        load_problem = LIBRARY " does not load: it may be for another processor, or lack the "
                               "Visual C++ runtime";
        return false;
    }
    if (!fill(&loaded, library) || !knows_descriptor_heaps(&loaded)) {
        load_problem = LIBRARY " is older than that of the Vulkan SDK 1.4.350";
        (void)FreeLibrary(library);
        return false;
    }
    load_problem = NULL;
    return true;
}

/* The folder of the program or DLL that holds this code, with its separator. */
static size_t find_own_folder(wchar_t *path)
{
    HMODULE own = NULL;
    DWORD how =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    (void)GetModuleHandleExW(how, (const wchar_t *)&loaded, &own);
    size_t length = GetModuleFileNameW(own, path, LONGEST_PATH);
    while (length && path[length - 1] != L'\\')
        length--;
    return length;
}

static BOOL CALLBACK load(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once;
    (void)parameter;
    (void)context;
    wchar_t path[LONGEST_PATH];
    if (!load_from(path, find_own_folder(path), L"" LIBRARY))
        (void)load_from(path, GetEnvironmentVariableW(L"VULKAN_SDK", path, LONGEST_PATH),
                        L"\\Bin\\" LIBRARY);
    return TRUE;
}

const SpirvTools *load_spirv_tools(const char **problem)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    (void)InitOnceExecuteOnce(&once, load, NULL, NULL);
    *problem = load_problem;
    return load_problem ? NULL : &loaded;
}

/* The DLL's compiler need not be ours, and no compiler's `catch` takes the exceptions of another.
 * To the system they are all structured exceptions, with a code for each compiler. */
static bool is_from_cxx(DWORD code)
{
    const DWORD microsoft = 0xe06d7363, gnu = 0x20474343;
    return code == microsoft || code == gnu;
}

#ifdef _MSC_VER

static bool throws(void (*call)(void *user), void *user)
{
    __try {
        call(user);
        return false;
    } __except (is_from_cxx(GetExceptionCode())) {
        return true;
    }
}

#else

static __attribute__((noinline)) bool call_plainly(void (*call)(void *user), void *user)
{
    call(user);
    return false;
}

/* Unwinds to `throws`, where the call that is under way then seems to have returned true. */
static EXCEPTION_DISPOSITION return_true(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                         DISPATCHER_CONTEXT *dispatcher)
{
    CONTEXT scratch = *context;
    if (is_from_cxx(record->ExceptionCode) && !(record->ExceptionFlags & EXCEPTION_UNWIND))
        RtlUnwindEx(frame, (void *)dispatcher->ControlPc, NULL, (void *)1, &scratch,
                    dispatcher->HistoryTable);
    return ExceptionContinueSearch;
}

/* GCC has no __try, so this names its handler to the assembler. Each `volatile` keeps the compiler
 * from assuming the result, or from leaving this frame before the call. */
static __attribute__((noinline)) bool throws(void (*call)(void *user), void *user)
{
    __asm__(".seh_handler %c0, @except" : : "i"(return_true));
    bool (*volatile unknown)(void (*)(void *), void *) = call_plainly;
    volatile bool threw = unknown(call, user);
    return threw;
}

#endif

BridgeOutcome call_guarded(void (*call)(void *user), void *user, char *what, size_t size)
{
    if (!throws(call, user))
        return BRIDGE_DONE;
    (void)snprintf(what, size, "Windows does not say which");
    return BRIDGE_THREW;
}

#endif
