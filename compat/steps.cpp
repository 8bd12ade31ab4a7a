// Hosts spell out long lists of small passes, because each of spirv-opt's does little. Each of ours
// is a run of the whole engine, so one recipe does the work of such a list, and sooner.
#include "steps.h"

#include <algorithm>
#include <map>

namespace spvmend
{
namespace
{

using Flags = std::vector<std::string>;

enum Trait : unsigned {
    IN_RECIPE = 1, // -O does all that it does
    INLINES = 2,
    PROMOTES = 4,
    REMOVES_CODE = 8,
    FOR_SIZE = 16,
    // It stands in the middle of known lists, is no part of -O, and can wait until after it.
    CAN_WAIT = 32,
    // It may take unused variables off an entry point's interface.
    PRUNES_INTERFACE = 64,

    AMOUNTS_TO_RECIPE = INLINES | PROMOTES | REMOVES_CODE,
};

unsigned traits_of(const std::string &flag)
{
    static const std::map<std::string, unsigned> table = {
        {"-O", IN_RECIPE | AMOUNTS_TO_RECIPE | PRUNES_INTERFACE},
        {"-Os", IN_RECIPE | AMOUNTS_TO_RECIPE | PRUNES_INTERFACE | FOR_SIZE},
        {"--legalize-hlsl", PRUNES_INTERFACE},
        {"--descriptor-heap", PRUNES_INTERFACE},
        {"--inline-entry-points-exhaustive", IN_RECIPE | INLINES},
        {"--convert-local-access-chains", IN_RECIPE | PROMOTES},
        {"--eliminate-local-multi-store", IN_RECIPE | PROMOTES},
        {"--eliminate-local-single-block", IN_RECIPE | PROMOTES},
        {"--eliminate-local-single-store", IN_RECIPE | PROMOTES},
        {"--scalar-replacement", IN_RECIPE | PROMOTES},
        {"--ssa-rewrite", IN_RECIPE | PROMOTES},
        {"--eliminate-dead-code-aggressive", IN_RECIPE | REMOVES_CODE | PRUNES_INTERFACE},
        {"--ccp", IN_RECIPE},
        {"--cfg-cleanup", IN_RECIPE},
        {"--combine-access-chains", IN_RECIPE},
        {"--copy-propagate-arrays", IN_RECIPE},
        {"--eliminate-dead-branches", IN_RECIPE},
        {"--eliminate-dead-const", IN_RECIPE},
        {"--eliminate-dead-functions", IN_RECIPE},
        {"--eliminate-dead-inserts", IN_RECIPE},
        {"--eliminate-dead-variables", IN_RECIPE},
        {"--eliminate-insert-extract", IN_RECIPE},
        {"--if-conversion", IN_RECIPE},
        {"--local-redundancy-elimination", IN_RECIPE},
        {"--loop-unroll", IN_RECIPE},
        {"--merge-blocks", IN_RECIPE},
        {"--merge-return", IN_RECIPE},
        {"--private-to-local", IN_RECIPE},
        {"--reduce-load-size", IN_RECIPE},
        {"--redundancy-elimination", IN_RECIPE},
        {"--simplify-instructions", IN_RECIPE},
        {"--vector-dce", IN_RECIPE},
        {"--wrap-opkill", IN_RECIPE},
        {"--eliminate-dead-input-components", CAN_WAIT},
        {"--eliminate-dead-members", CAN_WAIT},
        {"--fix-storage-class", CAN_WAIT},
        {"--interpolate-fixup", CAN_WAIT},
        {"--remove-unused-interface-variables", CAN_WAIT | PRUNES_INTERFACE},
    };
    // A limit on scalar replacement is there to save spirv-opt time. Other values ask for more
    // than a recipe does.
    std::string name = flag.substr(0, flag.find('='));
    auto found = table.find(name == "--scalar-replacement" ? name : flag);
    return found == table.end() ? 0 : found->second;
}

// Appends a list whose flags are all IN_RECIPE or CAN_WAIT.
void append_list(Flags &merged, Flags::const_iterator first, Flags::const_iterator last)
{
    unsigned traits = 0;
    Flags waiting;
    for (auto flag = first; flag != last; ++flag) {
        traits |= traits_of(*flag);
        if (traits_of(*flag) & CAN_WAIT
            && std::find(waiting.begin(), waiting.end(), *flag) == waiting.end())
            waiting.push_back(*flag);
    }
    if ((traits & AMOUNTS_TO_RECIPE) != AMOUNTS_TO_RECIPE) {
        merged.insert(merged.end(), first, last);
        return;
    }
    // Legalization and a recipe share one engine run if they are neighbours. shaderc strips between
    // the two, which changes no code and so can come first.
    size_t count = merged.size();
    if (count >= 2 && merged[count - 2] == "--legalize-hlsl" && merged.back() == "--strip-debug")
        std::swap(merged[count - 2], merged.back());
    merged.emplace_back(traits & FOR_SIZE ? "-Os" : "-O");
    merged.insert(merged.end(), waiting.begin(), waiting.end());
    if (!waiting.empty())
        merged.emplace_back("--eliminate-dead-code-aggressive");
}

Flags merge_recipes(const Flags &flags)
{
    Flags merged;
    for (auto first = flags.begin(); first != flags.end();) {
        auto last = std::find_if(first, flags.end(), [](const std::string &flag) {
            return !(traits_of(flag) & (IN_RECIPE | CAN_WAIT));
        });
        append_list(merged, first, last);
        if (last != flags.end())
            merged.push_back(*last++);
        first = last;
    }
    return merged;
}

std::string dead_outputs_flag(const Step &step)
{
    // spirv-opt's sets speak of PointSize, ClipDistance and CullDistance, but never of Position.
    std::string flag = "--eliminate-dead-outputs=Position";
    for (uint32_t location : *step.locations)
        flag += " " + std::to_string(location);
    for (const auto &built_in :
         {std::make_pair(1u, " PointSize"), std::make_pair(3u, " ClipDistance"),
          std::make_pair(4u, " CullDistance")})
        if (step.built_ins->count(built_in.first))
            flag += built_in.second;
    return flag;
}

} // namespace

Step step_of_flag(const std::string &flag, bool preserves_interface)
{
    Step step;
    step.name = flag.substr(0, flag.find('='));
    step.name.erase(0, step.name.find_first_not_of('-'));
    bool is_recipe = step.name == "O" || step.name == "Os";
    step.flags = {is_recipe ? "-" + step.name : flag};
    step.preserves_interface = preserves_interface;
    return step;
}

Flags flags_of_steps(const Steps &steps)
{
    Flags flags;
    bool prunes = false, preserves = false;
    for (const Step &step : steps) {
        if (step.kind == Step::DEAD_OUTPUTS)
            flags.push_back(dead_outputs_flag(step));
        for (const std::string &flag : step.flags) {
            flags.push_back(flag);
            prunes |= (traits_of(flag) & PRUNES_INTERFACE) != 0;
        }
        preserves |= step.preserves_interface;
    }
    flags = merge_recipes(flags);
    // A run that the host does not expect to prune may still have to legalize, which would.
    if (preserves || !prunes)
        flags.emplace_back("--preserve-interface");
    return flags;
}

} // namespace spvmend
