// A program written against spirv-opt's headers alone, which test_library.py drives.
//
// usage: compat-host INPUT OUTPUT WORD...
// A word that starts with a dash is a flag, and the others are listed in `obey`. It prints the
// passes' names, the messages and the live inputs, and exits with 1 if a call fails.
#include <spirv-tools/optimizer.hpp>

#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <set>

namespace spvtools::opt
{
struct DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};
class Pass
{
};
} // namespace spvtools::opt

using namespace spvtools;

namespace
{

using Words = std::vector<uint32_t>;

struct Host {
    Optimizer optimizer{SPV_ENV_VULKAN_1_3};
    OptimizerOptions options;
    ValidatorOptions rules;
    Words *words = nullptr;
    std::unordered_set<uint32_t> locations, built_ins;
};

void print_message(spv_message_level_t level, const char * /*source*/,
                   const spv_position_t * /*position*/, const char *text)
{
    std::cout << (level == SPV_MSG_WARNING ? "consumer warning: " : "consumer error: ") << text
              << "\n";
}

uint32_t number(const std::string &text)
{
    return static_cast<uint32_t>(std::stoul(text));
}

bool obey(Host &host, const std::string &word)
{
    Optimizer &optimizer = host.optimizer;
    if (word[0] == '-')
        return optimizer.RegisterPassFromFlag(word);
    std::string value = word.substr(word.find('=') + 1);
    auto add = [&](Optimizer::PassToken token) { optimizer.RegisterPass(std::move(token)); };
    const std::map<std::string, std::function<void()>> actions = {
        {"factory",
         [&] {
             add(reinterpret_cast<Optimizer::PassToken (*)()>(
                 dlsym(RTLD_DEFAULT, value.c_str()))());
         }},
        {"run-now", [&] { optimizer.Run(host.words->data(), host.words->size(), host.words); }},
        {"foreign", [&] { add(std::make_unique<opt::Pass>()); }},
        {"combine",
         [&] {
             add(CreateConvertToSampledImagePass({{0, number(value)}}));
         }},
        {"spec-bits",
         [&] {
             add(CreateSetSpecConstantDefaultValuePass(std::unordered_map<uint32_t, Words>{
                 {1, {0x40200000}}, {2, {0xfffffffd}}, {3, {7}}, {4, {0, 0x3ff80000}}}));
         }},
        {"live-inputs", [&] { add(CreateAnalyzeLiveInputPass(&host.locations, &host.built_ins)); }},
        {"dead-outputs",
         [&] {
             add(CreateEliminateDeadOutputStoresPass(&host.locations, &host.built_ins));
             add(CreateAggressiveDCEPass(false, true));
             add(CreateEliminateDeadOutputComponentsPass());
         }},
        {"dead-input-components", [&] { add(CreateEliminateDeadInputComponentsPass()); }},
        {"location", [&] { host.locations.insert(number(value)); }},
        {"built-in", [&] { host.built_ins.insert(number(value)); }},
        {"keep-interface", [&] { optimizer.RegisterPerformancePasses(true); }},
        {"keep-bindings", [&] { host.options.set_preserve_bindings(true); }},
        {"keep-constants", [&] { host.options.set_preserve_spec_constants(true); }},
        {"no-validation", [&] { host.options.set_run_validator(false); }},
        {"id-limit", [&] { host.options.set_max_id_bound(number(value)); }},
        {"scalar-layout", [&] { host.rules.SetScalarBlockLayout(true); }},
        {"local-size-id", [&] { host.rules.SetAllowLocalSizeId(true); }},
        {"vulkan1.2", [&] { optimizer.SetTargetEnv(SPV_ENV_VULKAN_1_2); }},
        {"times", [&] { optimizer.SetTimeReport(&std::cout); }},
        {"listings", [&] { optimizer.SetPrintAll(&std::cerr); }},
    };
    actions.at(word.substr(0, word.find('=')))();
    return true;
}

void print_set(const char *title, const std::unordered_set<uint32_t> &numbers)
{
    std::cout << title;
    for (uint32_t each : std::set<uint32_t>(numbers.begin(), numbers.end()))
        std::cout << " " << each;
    std::cout << "\n";
}

bool run_class(Words &words, char **first, char **last)
{
    Host host;
    host.words = &words;
    host.optimizer.SetMessageConsumer(
        [](spv_message_level_t level, const char *source, const spv_position_t &position,
           const char *text) { print_message(level, source, &position, text); });
    for (; first != last; ++first)
        if (!obey(host, *first))
            return false;
    for (const char *name : host.optimizer.GetPassNames())
        std::cout << "pass: " << name << "\n";
    host.options.set_validator_options(host.rules);
    bool succeeded = host.optimizer.Run(words.data(), words.size(), &words, host.options);
    print_set("locations:", host.locations);
    print_set("built-ins:", host.built_ins);
    return succeeded;
}

bool run_c_functions(Words &words, char **first, char **last)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
    spvOptimizerSetMessageConsumer(optimizer, print_message);
    spv_binary output = nullptr;
    bool succeeded =
        spvOptimizerRegisterPassesFromFlags(optimizer, const_cast<const char **>(first),
                                            static_cast<size_t>(last - first))
        && spvOptimizerRun(optimizer, words.data(), words.size(), &output, OptimizerOptions())
               == SPV_SUCCESS;
    if (succeeded)
        words.assign(output->code, output->code + output->wordCount);
    spvBinaryDestroy(output);
    spvOptimizerDestroy(optimizer);
    return succeeded;
}

} // namespace

int main(int argc, char **argv)
{
    std::ifstream input(argv[1], std::ios::binary);
    std::string bytes{std::istreambuf_iterator<char>(input), {}};
    Words words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));

    bool uses_c = argc > 3 && std::strcmp(argv[3], "c-functions") == 0;
    bool succeeded = uses_c ? run_c_functions(words, argv + 4, argv + argc)
                            : run_class(words, argv + 3, argv + argc);
    std::ofstream(argv[2], std::ios::binary)
        .write(reinterpret_cast<const char *>(words.data()),
               static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
    return succeeded ? 0 : 1;
}
