/* For the libraries, whose host starts once, and for Windows, where the bridge needs no C++. */
#include "tools/bridge/bridge.h"

#ifdef _WIN32
const BridgeNeed bridge_need = BRIDGE_OPTIONAL;
#else
const BridgeNeed bridge_need = BRIDGE_REQUIRED;
#endif

const Bridge *find_bridge(const char **problem)
{
    return spvmend_bridge.open(problem);
}
