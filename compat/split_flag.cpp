// The spirv-opt program calls this, and libSPIRV-Tools-shared does not export it. It has a file of
// its own and is weak, so that a static host that has the original gets no conflict.
#include <algorithm>
#include <string>
#include <utility>

namespace spvtools
{
namespace utils
{

// "--name=value" gives the name and the value.
#ifdef __ELF__
__attribute__((weak))
#endif
std::pair<std::string, std::string>
SplitFlagArgs(const std::string &flag)
{
    size_t dashes = flag.size() < 2 ? 0 : std::min<size_t>(flag.find_first_not_of('-'), 2);
    size_t equals = flag.find('=');
    if (equals == std::string::npos)
        return {flag.substr(dashes), ""};
    return {flag.substr(dashes, equals - dashes), flag.substr(equals + 1)};
}

} // namespace utils
} // namespace spvtools
