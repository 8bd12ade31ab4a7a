/* For the libraries, whose host starts once: SPIRV-Tools is an ordinary dependency. */
#include "tools/bridge/bridge.h"

const bool has_validator = true;

const Bridge *find_bridge(const char **problem)
{
    *problem = NULL;
    return &spvmend_bridge;
}
