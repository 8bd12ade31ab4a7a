// Loads SPIRV-Tools and catches its exceptions, on Linux and other POSIX systems.
#include "tools/bridge/spirv_tools.h"

#include <dlfcn.h>
#include <limits.h>

#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

namespace
{

struct Loaded {
    SpirvTools tools;
    char problem[PATH_MAX + 256]; // empty after success
};

#if defined(SPIRV_TOOLS_FILE) && !defined(BRIDGE_CALLS_HOST)

// Opens the copy beside the file that holds this code.
void *open_own_copy()
{
    Dl_info own = {};
    dladdr(reinterpret_cast<void *>(open_own_copy), &own);
    const char *slash = std::strrchr(own.dli_fname, '/');
    int folder = slash ? static_cast<int>(slash + 1 - own.dli_fname) : 0;
    char path[PATH_MAX];
    std::snprintf(path, sizeof path, "%.*s%s", folder, own.dli_fname, SPIRV_TOOLS_FILE);
    return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

bool fill(SpirvTools &tools)
{
    void *library = open_own_copy();
#define FIND(result, name, parameters)                                                             \
    &&(tools.name = reinterpret_cast<result(*) parameters>(dlsym(library, #name)))
    return library SPIRV_TOOLS_FUNCTIONS(FIND);
}

#else

// A static SPIRV-Tools is linked with its names hidden, so nothing can take its place. Only the
// static libSPIRV-Tools-opt calls the host's, as the original does.
bool fill(SpirvTools &tools)
{
#define TAKE(result, name, parameters) tools.name = name;
    SPIRV_TOOLS_FUNCTIONS(TAKE)
    return true;
}

#endif

Loaded load()
{
    Loaded loaded = {};
    if (!fill(loaded.tools))
        std::snprintf(loaded.problem, sizeof loaded.problem, "%s", dlerror());
    return loaded;
}

} // namespace

const SpirvTools *load_spirv_tools(const char **problem)
{
    static const Loaded loaded = load();
    *problem = loaded.problem;
    return *loaded.problem ? nullptr : &loaded.tools;
}

BridgeOutcome call_guarded(void (*call)(void *user), void *user, char *what, size_t size)
{
    try {
        call(user);
        return BRIDGE_DONE;
    } catch (const std::bad_alloc &) {
        return BRIDGE_NO_MEMORY;
    } catch (const std::exception &exception) {
        std::snprintf(what, size, "%s", exception.what());
        return BRIDGE_THREW;
    }
}
