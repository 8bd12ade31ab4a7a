// spirv-opt's pass factories. A token holds the flags that do the same job.
#include "steps.h"

#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>

using spvmend::NumberSet;
using spvmend::Step;
using spvmend::step_of_flag;

namespace spvtools
{

// The public header only declares it, so hosts such as DXC define it for themselves, like this.
struct opt::DescriptorSetAndBinding {
    uint32_t descriptor_set;
    uint32_t binding;
};

using Token = Optimizer::PassToken;

namespace
{

Token token_of(Step step)
{
    return {std::unique_ptr<Token::Impl>(new Token::Impl{std::move(step)})};
}

Token token_of(const std::string &flag)
{
    return token_of(step_of_flag(flag));
}

Step step_without_flags(Step::Kind kind, const char *name, NumberSet *locations = nullptr,
                        NumberSet *built_ins = nullptr)
{
    Step step;
    step.kind = kind;
    step.name = name;
    step.locations = locations;
    step.built_ins = built_ins;
    return step;
}

// The host's global locale may write numbers in another way.
std::ostringstream plain_stream()
{
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    return stream;
}

// spirv-opt's factories take a limit of 0, though its flags do not.
std::string at_least_one(size_t limit)
{
    return std::to_string(std::max<size_t>(limit, 1));
}

} // namespace

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl))
{
}

// The pass stays with the caller, because only spirv-opt's private headers say how to destroy one.
Token::PassToken(std::unique_ptr<opt::Pass> && /*pass*/)
    : impl_(new Impl{step_without_flags(Step::FOREIGN, "foreign")})
{
}

// NOLINTBEGIN(performance-noexcept-move-constructor): spirv-opt's header declares them so.
Token::PassToken(PassToken &&) = default;
Token &Token::operator=(PassToken &&) = default;
// NOLINTEND(performance-noexcept-move-constructor)
Token::~PassToken() = default;

#define PLAIN_PASS(factory, flag)                                                                  \
    Token factory()                                                                                \
    {                                                                                              \
        return token_of(flag);                                                                     \
    }

PLAIN_PASS(CreateAggressiveDCEPass, "--eliminate-dead-code-aggressive")
PLAIN_PASS(CreateAmdExtToKhrPass, "--amd-ext-to-khr")
PLAIN_PASS(CreateBlockMergePass, "--merge-blocks")
PLAIN_PASS(CreateCCPPass, "--ccp")
PLAIN_PASS(CreateCFGCleanupPass, "--cfg-cleanup")
PLAIN_PASS(CreateCanonicalizeIdsPass, "--canonicalize-ids")
PLAIN_PASS(CreateCodeSinkingPass, "--code-sink")
PLAIN_PASS(CreateCombineAccessChainsPass, "--combine-access-chains")
PLAIN_PASS(CreateCompactIdsPass, "--compact-ids")
PLAIN_PASS(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
PLAIN_PASS(CreateConvertToUntypedPass, "--convert-to-untyped")
PLAIN_PASS(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")
PLAIN_PASS(CreateDeadBranchElimPass, "--eliminate-dead-branches")
PLAIN_PASS(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
PLAIN_PASS(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
PLAIN_PASS(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
PLAIN_PASS(CreateDescriptorCompositeScalarReplacementPass,
           "--descriptor-composite-scalar-replacement")
PLAIN_PASS(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
PLAIN_PASS(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
PLAIN_PASS(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
PLAIN_PASS(CreateEliminateDeadInputComponentsPass, "--trim-stage-inputs")
PLAIN_PASS(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")
PLAIN_PASS(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
PLAIN_PASS(CreateEliminateDeadOutputComponentsPass, "--trim-stage-outputs")
PLAIN_PASS(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
PLAIN_PASS(CreateFixStorageClassPass, "--fix-storage-class")
PLAIN_PASS(CreateFlattenDecorationPass, "--flatten-decorations")
PLAIN_PASS(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
PLAIN_PASS(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
PLAIN_PASS(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
PLAIN_PASS(CreateIfConversionPass, "--if-conversion")
PLAIN_PASS(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
PLAIN_PASS(CreateInlineOpaquePass, "--inline-entry-points-opaque")
PLAIN_PASS(CreateInsertExtractElimPass, "--eliminate-insert-extract")
PLAIN_PASS(CreateInterfaceVariableScalarReplacementPass, "--split-interface-variables")
PLAIN_PASS(CreateInterpolateFixupPass, "--interpolate-fixup")
PLAIN_PASS(CreateInvocationInterlockPlacementPass, "--place-interlocks")
PLAIN_PASS(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
PLAIN_PASS(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
PLAIN_PASS(CreateLocalMultiStoreElimPass, "--eliminate-local-multi-store")
PLAIN_PASS(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
PLAIN_PASS(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
PLAIN_PASS(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
PLAIN_PASS(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
PLAIN_PASS(CreateLoopPeelingPass, "--loop-peeling")
PLAIN_PASS(CreateLoopUnswitchPass, "--loop-unswitch")
PLAIN_PASS(CreateMergeReturnPass, "--merge-return")
PLAIN_PASS(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")
PLAIN_PASS(CreatePrivateToLocalPass, "--private-to-local")
PLAIN_PASS(CreateRedundancyEliminationPass, "--redundancy-elimination")
PLAIN_PASS(CreateRelaxFloatOpsPass, "--relax-float-ops")
PLAIN_PASS(CreateRemoveDontInlinePass, "--remove-dont-inline")
PLAIN_PASS(CreateRemoveDuplicatesPass, "--remove-duplicates")
PLAIN_PASS(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")
PLAIN_PASS(CreateReplaceDescArrayAccessUsingVarIndexPass,
           "--replace-desc-array-access-using-var-index")
PLAIN_PASS(CreateReplaceInvalidOpcodePass, "--replace-invalid-opcode")
PLAIN_PASS(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
PLAIN_PASS(CreateSSARewritePass, "--ssa-rewrite")
PLAIN_PASS(CreateSimplificationPass, "--simplify-instructions")
PLAIN_PASS(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
PLAIN_PASS(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
PLAIN_PASS(CreateStrengthReductionPass, "--strength-reduction")
PLAIN_PASS(CreateStripDebugInfoPass, "--strip-debug")
PLAIN_PASS(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
PLAIN_PASS(CreateStripReflectInfoPass, "--strip-reflect")
PLAIN_PASS(CreateTrimCapabilitiesPass, "--trim-capabilities")
PLAIN_PASS(CreateUnifyConstantPass, "--unify-const")
PLAIN_PASS(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
PLAIN_PASS(CreateVectorDCEPass, "--vector-dce")
PLAIN_PASS(CreateWorkaround1209Pass, "--workaround-1209")
PLAIN_PASS(CreateWrapOpKillPass, "--wrap-opkill")

Token CreateNullPass()
{
    return token_of(step_without_flags(Step::FLAGS, "null"));
}

// Each instruction carries its line through every pass, and the writer omits repeats.
Token CreatePropagateLineInfoPass()
{
    return CreateNullPass();
}

Token CreateRedundantLineInfoElimPass()
{
    return CreateNullPass();
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs)
{
    Step step = step_of_flag("--eliminate-dead-code-aggressive", preserve_interface);
    if (remove_outputs && !preserve_interface)
        step.flags.insert(step.flags.end(),
                          {"--remove-unused-interface-variables", "--eliminate-dead-variables"});
    return token_of(std::move(step));
}

Token CreateAggressiveDCEPass(bool preserve_interface)
{
    return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAnalyzeLiveInputPass(NumberSet *live_locs, NumberSet *live_builtins)
{
    return token_of(
        step_without_flags(Step::LIVE_INPUTS, "analyze-live-input", live_locs, live_builtins));
}

Token CreateEliminateDeadOutputStoresPass(NumberSet *live_locs, NumberSet *live_builtins)
{
    return token_of(step_without_flags(Step::DEAD_OUTPUTS, "eliminate-dead-output-stores",
                                       live_locs, live_builtins));
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string> &id_value_map)
{
    std::string pairs;
    for (const auto &pair : id_value_map)
        pairs += " " + std::to_string(pair.first) + ":" + pair.second;
    return token_of("--set-spec-const-default-value=" + pairs);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &id_value_map)
{
    std::unordered_map<uint32_t, std::string> spelled;
    for (const auto &pair : id_value_map) {
        std::ostringstream bits = plain_stream();
        bits << '#' << std::hex << std::setfill('0');
        for (auto word = pair.second.rbegin(); word != pair.second.rend(); ++word)
            bits << std::setw(8) << *word;
        spelled[pair.first] = bits.str();
    }
    return CreateSetSpecConstantDefaultValuePass(spelled);
}

Token CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding> &descriptor_set_binding_pairs)
{
    std::string pairs;
    for (const auto &pair : descriptor_set_binding_pairs)
        pairs += " " + std::to_string(pair.descriptor_set) + ":" + std::to_string(pair.binding);
    return pairs.empty() ? CreateNullPass() : token_of("--convert-to-sampled-image=" + pairs);
}

Token CreateLoopFissionPass(size_t threshold)
{
    return token_of("--loop-fission=" + at_least_one(threshold));
}

Token CreateLoopFusionPass(size_t max_registers_per_loop)
{
    return token_of("--loop-fusion=" + at_least_one(max_registers_per_loop));
}

Token CreateLoopUnrollPass(bool fully_unroll, int factor)
{
    if (fully_unroll)
        return token_of("--loop-unroll");
    return token_of("--loop-unroll-partial=" + std::to_string(std::max(factor, 1)));
}

Token CreateModifyMaximalReconvergencePass(bool add)
{
    return token_of(std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove"));
}

Token CreateReduceLoadSizePass(double load_replacement_threshold)
{
    if (load_replacement_threshold == 0.9)
        return token_of("--reduce-load-size");
    std::ostringstream flag = plain_stream();
    flag << "--reduce-load-size=" << std::fixed << load_replacement_threshold;
    return token_of(flag.str());
}

Token CreateScalarReplacementPass(uint32_t size_limit)
{
    return token_of("--scalar-replacement=" + std::to_string(size_limit));
}

Token CreateStructPackingPass(const char *structToPack, const char *packingRule)
{
    return token_of(std::string("--struct-packing=") + (structToPack ? structToPack : "") + ":"
                    + (packingRule ? packingRule : ""));
}

Token CreateSwitchDescriptorSetPass(uint32_t ds_from, uint32_t ds_to)
{
    return token_of("--switch-descriptorset=" + std::to_string(ds_from) + ":"
                    + std::to_string(ds_to));
}

} // namespace spvtools
