/* For builds on libc alone. */
#include "tools/bridge/bridge.h"

const BridgeNeed bridge_need = BRIDGE_LEFT_OUT;

const Bridge *find_bridge(const char **problem)
{
    *problem = "this spvmend was built with VALIDATOR=0";
    return NULL;
}
