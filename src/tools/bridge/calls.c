/* Every call of SPIRV-Tools. */
#include "tools/bridge/spirv_tools.h"

#include <stdlib.h>
#include <string.h>

typedef struct Job Job;

/* All that SPIRV-Tools hands out is kept here, so that an exception loses none of it. */
struct Job {
    const SpirvTools *tools;
    spv_result_t (*work)(Job *job);
    spv_target_env environment;
    const void *input;
    size_t count; /* of words, or of characters */
    uint32_t relaxed, max_id_bound;
    bool names_ids;
    uint32_t extras; /* TEXT_ bits */

    spv_result_t status;
    spv_context context;
    spv_validator_options options;
    spv_diagnostic diagnostic;
    spv_binary binary;
    spv_text text;
};

/* Only for after open_bridge has succeeded. */
static const SpirvTools *loaded_tools(void)
{
    const char *problem = NULL;
    return load_spirv_tools(&problem);
}

static BridgeReply reply_with(BridgeOutcome outcome, const void *bytes, size_t size)
{
    char *copy = malloc(size + 1);
    if (!copy)
        return (BridgeReply){.outcome = BRIDGE_NO_MEMORY};
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    return (BridgeReply){.outcome = outcome, .bytes = copy, .size = size};
}

static BridgeReply complain(BridgeOutcome outcome, const char *text)
{
    return reply_with(outcome, text, strlen(text));
}

static BridgeReply reply_of(const Job *job)
{
    if (job->status != SPV_SUCCESS && !job->diagnostic)
        return complain(BRIDGE_REJECTED, "no reason given");
    if (job->status != SPV_SUCCESS) {
        BridgeReply reply = complain(BRIDGE_REJECTED, job->diagnostic->error);
        reply.line = job->diagnostic->position.line;
        reply.column = job->diagnostic->position.column;
        reply.instruction = job->diagnostic->position.index;
        return reply;
    }
    if (job->binary)
        return reply_with(BRIDGE_DONE, job->binary->code,
                          job->binary->wordCount * sizeof(uint32_t));
    if (job->text)
        return reply_with(BRIDGE_DONE, job->text->str, job->text->length);
    return (BridgeReply){.outcome = BRIDGE_DONE};
}

static void start_job(void *user)
{
    Job *job = user;
    job->context = job->tools->spvContextCreate(job->environment);
    job->status = job->work(job);
}

static BridgeReply perform(Job job)
{
    char what[256] = "";
    BridgeOutcome outcome = call_guarded(start_job, &job, what, sizeof what);
    BridgeReply reply = outcome == BRIDGE_DONE ? reply_of(&job) : complain(outcome, what);
    job.tools->spvTextDestroy(job.text);
    job.tools->spvBinaryDestroy(job.binary);
    job.tools->spvDiagnosticDestroy(job.diagnostic);
    job.tools->spvValidatorOptionsDestroy(job.options);
    job.tools->spvContextDestroy(job.context);
    return reply;
}

/* --- Validation --- */

static void relax(const SpirvTools *tools, spv_validator_options options, uint32_t relaxed)
{
    const struct {
        uint32_t rule;
        void (*set)(spv_validator_options, bool);
    } setters[] = {
        {RELAX_BEFORE_LEGALIZATION, tools->spvValidatorOptionsSetBeforeHlslLegalization},
        {RELAX_LOGICAL_POINTER, tools->spvValidatorOptionsSetRelaxLogicalPointer},
        {RELAX_STRUCT_STORE, tools->spvValidatorOptionsSetRelaxStoreStruct},
        {RELAX_BLOCK_LAYOUT, tools->spvValidatorOptionsSetRelaxBlockLayout},
        {RELAX_SCALAR_LAYOUT, tools->spvValidatorOptionsSetScalarBlockLayout},
        {RELAX_WORKGROUP_SCALAR_LAYOUT, tools->spvValidatorOptionsSetWorkgroupScalarBlockLayout},
        {RELAX_SKIP_LAYOUT, tools->spvValidatorOptionsSetSkipBlockLayout},
        {RELAX_UNIFORM_STANDARD_LAYOUT, tools->spvValidatorOptionsSetUniformBufferStandardLayout},
        {RELAX_TEXEL_OFFSETS, tools->spvValidatorOptionsSetAllowOffsetTextureOperand},
        {RELAX_LOCAL_SIZE_ID, tools->spvValidatorOptionsSetAllowLocalSizeId},
        {RELAX_BITWISE_WIDTHS, tools->spvValidatorOptionsSetAllowVulkan32BitBitwise},
    };
    for (size_t i = 0; i < sizeof setters / sizeof *setters; i++)
        if (relaxed & setters[i].rule)
            setters[i].set(options, true);
}

static spv_result_t judge(Job *job)
{
    const SpirvTools *tools = job->tools;
    job->options = tools->spvValidatorOptionsCreate();
    relax(tools, job->options, job->relaxed);
    tools->spvValidatorOptionsSetFriendlyNames(job->options, job->names_ids);
    if (job->max_id_bound)
        tools->spvValidatorOptionsSetUniversalLimit(job->options, spv_validator_limit_max_id_bound,
                                                    job->max_id_bound);
    spv_const_binary_t binary = {job->input, job->count};
    return tools->spvValidateWithOptions(job->context, job->options, &binary, &job->diagnostic);
}

static BridgeReply validate(const uint32_t *words, size_t count, const char *environment,
                            uint32_t relaxed, uint32_t max_id_bound)
{
    Job job = {.tools = loaded_tools(),
               .work = judge,
               .input = words,
               .count = count,
               .relaxed = relaxed,
               .max_id_bound = max_id_bound};
    if (!job.tools->spvParseTargetEnv(environment, &job.environment))
        return complain(BRIDGE_REJECTED, "this SPIRV-Tools does not know the target environment");
    /* Naming the ids is slow, and only a complaint needs it. */
    BridgeReply reply = perform(job);
    if (reply.outcome != BRIDGE_REJECTED)
        return reply;
    free(reply.bytes);
    job.names_ids = true;
    return perform(job);
}

/* --- Assembly text --- */

static spv_result_t read_text(Job *job)
{
    return job->tools->spvTextToBinaryWithOptions(job->context, job->input, job->count,
                                                  SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS,
                                                  &job->binary, &job->diagnostic);
}

static spv_result_t write_text(Job *job)
{
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    style |= job->extras & TEXT_COLOUR ? SPV_BINARY_TO_TEXT_OPTION_COLOR : 0;
    style |= job->extras & TEXT_OFFSETS ? SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET : 0;
    return job->tools->spvBinaryToText(job->context, job->input, job->count, style, &job->text,
                                       &job->diagnostic);
}

static BridgeReply assemble_with(const SpirvTools *tools, const char *input, size_t count)
{
    return perform((Job){.tools = tools,
                         .work = read_text,
                         .environment = SPV_ENV_UNIVERSAL_1_6,
                         .input = input,
                         .count = count});
}

static BridgeReply assemble(const char *text, size_t length)
{
    return assemble_with(loaded_tools(), text, length);
}

static BridgeReply disassemble(const uint32_t *words, size_t count, uint32_t extras)
{
    return perform((Job){.tools = loaded_tools(),
                         .work = write_text,
                         .environment = SPV_ENV_UNIVERSAL_1_6,
                         .input = words,
                         .count = count,
                         .extras = extras});
}

/* Only SPIRV-Tools can say which C++ runtime it uses, so it is given a number to write. */
static bool has_plain_numbers(void)
{
    /* clang-format off */
    static const uint32_t module[] = {
        0x07230203, 0x10000, 0, 3, 0,
        0x30016, 1, 64,                        /* %1 = OpTypeFloat 64 */
        0x5002b, 1, 2, 0xb4a00000, 0x41d26580, /* %2 = OpConstant %1 1234567890.5 */
    };
    /* clang-format on */
    BridgeReply reply = disassemble(module, sizeof module / sizeof *module, 0);
    bool is_plain = !reply.size || strstr(reply.bytes, " 1234567890.5\n");
    free(reply.bytes);
    return is_plain;
}

/* --- Opening --- */

bool knows_descriptor_heaps(const SpirvTools *tools)
{
    static const char text[] = "OpCapability DescriptorHeapEXT";
    BridgeReply reply = assemble_with(tools, text, strlen(text));
    free(reply.bytes);
    return reply.outcome == BRIDGE_DONE;
}

static const char *version(void)
{
    return loaded_tools()->spvSoftwareVersionString();
}

static const Bridge *open_bridge(const char **problem)
{
    static const Bridge bridge = {version, has_plain_numbers, validate, assemble, disassemble};
    return load_spirv_tools(problem) ? &bridge : NULL;
}

const BridgeEntry spvmend_bridge = {open_bridge};
