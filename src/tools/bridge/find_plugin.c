/* For the programs. Loading SPIRV-Tools and the C++ runtime takes longer than optimizing a small
 * shader, so they stay in a plug-in until a run needs them. */
#include "os/os.h"
#include "tools/bridge/bridge.h"

#include <stdio.h>

const BridgeNeed bridge_need = BRIDGE_REQUIRED;

static const BridgeEntry *load(const char *name, const char **problem)
{
    /* As seen from the build folder, and from an installed bin folder. */
    static const char *const places[] = {"", "../lib/"};
    const BridgeEntry *entry = NULL;
    for (size_t i = 0; i < sizeof places / sizeof *places && !entry; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "%sspvmend-tools/%s", places[i], name);
        entry = os_load_symbol(path, "spvmend_bridge", problem);
    }
    return entry;
}

const Bridge *find_bridge(const char **problem)
{
    /* The plug-in has its own C++ allocator and perhaps a cut-down runtime, which must not meet
     * others. A sanitizer or LD_PRELOAD may have brought those, and they all define this symbol. */
    const char *operator_delete = "_ZdlPv";
    const BridgeEntry *entry = NULL;
    if (os_has_symbol(operator_delete))
        entry = load("libspvmend-bridge.so", problem);
    if (!entry)
        entry = load("bridge.so", problem);
    return entry ? entry->open(problem) : NULL;
}
