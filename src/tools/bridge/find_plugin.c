/* For the programs. Loading SPIRV-Tools and the C++ runtime takes longer than optimizing a small
 * shader, so they stay in a plug-in until a run needs them. */
#include "os/os.h"
#include "support/runtime.h"
#include "tools/bridge/bridge.h"

#define PLUGIN "spvmend-tools/bridge.so"

const BridgeNeed bridge_need = BRIDGE_REQUIRED;

const Bridge *find_bridge(const char **problem)
{
    /* As seen from the build folder, and from an installed bin folder. */
    static const char *const places[] = {PLUGIN, "../lib/" PLUGIN};
    const BridgeEntry *entry = NULL;
    for (uint32_t i = 0; i < COUNT_OF(places) && !entry; i++)
        entry = os_load_symbol(places[i], "spvmend_bridge", problem);
    return entry ? entry->open(problem) : NULL;
}
