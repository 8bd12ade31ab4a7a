/* The promises of spvmend.h. */
#include "suite.h"

#include "os/os.h"
#include "spvmend.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define SHADER "test/corpus/built/debug/counter-local.spv"

typedef struct {
    size_t requests, failing_request; /* counted from 1 */
    size_t held, peak;
    size_t polls, cancelling_poll;
    size_t errors;
    char code[64];
} Host;

static void *allocate(void *user, size_t size)
{
    Host *host = user;
    if (++host->requests == host->failing_request)
        return NULL;
    host->held += size;
    host->peak = host->held > host->peak ? host->held : host->peak;
    return memset(malloc(size), 0xa5, size);
}

static void release(void *user, void *memory, size_t size)
{
    ((Host *)user)->held -= size;
    free(memory);
}

static void note(void *user, const spvmend_diagnostic *diagnostic)
{
    Host *host = user;
    if (diagnostic->severity == SPVMEND_SEVERITY_ERROR) {
        host->errors++;
        (void)snprintf(host->code, sizeof host->code, "%s", diagnostic->code);
    }
}

static bool should_cancel(void *user)
{
    Host *host = user;
    return ++host->polls == host->cancelling_poll;
}

static spvmend_context *create(Host *host)
{
    spvmend_context *context = spvmend_create(&(spvmend_allocator){allocate, release, host});
    spvmend_set_diagnostic_callback(context, note, host);
    spvmend_set_cancel_callback(context, should_cancel, host);
    spvmend_enable_heap_report(context, true);
    spvmend_enable_fingerprint(context, true);
    return context;
}

static void destroy(spvmend_context *context, const Host *host)
{
    spvmend_destroy(context);
    ck_assert_uint_eq(host->held, 0);
}

#define add_flags(context, ...)                                                                    \
    spvmend_add_flags(context, (const char *[]){__VA_ARGS__},                                      \
                      sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))
#define MAIN_JOB "--legalize-hlsl", "--descriptor-heap", "-O"

static spvmend_status run_file(spvmend_context *context, const char *path)
{
    size_t size = 0;
    char *bytes = os_read_file(path, 1 << 24, &size);
    ck_assert_ptr_nonnull(bytes);
    spvmend_status status = spvmend_run(context, bytes, size);
    free(bytes);
    return status;
}

static uint32_t digest(const spvmend_context *context)
{
    size_t count = 0;
    const uint32_t *words = spvmend_words(context, &count);
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = sum * 31 + words[i];
    return sum;
}

static uint32_t digest_of_main_job(void)
{
    spvmend_context *context = spvmend_create(NULL);
    ck_assert_int_eq(add_flags(context, MAIN_JOB), SPVMEND_OK);
    ck_assert_int_eq(run_file(context, SHADER), SPVMEND_OK);
    uint32_t sum = digest(context);
    spvmend_destroy(context);
    return sum;
}

static const struct {
    const char *path, *flag;
} jobs[] = {
    {SHADER, "--emit-text"},
    {SHADER, "--validate-after-all"},
    {"test/corpus/built/debug/forward_ps.spv", "--time-report"},
    {"test/corpus/built/debug/prefix_sum.spv", "-Os"},
    {"test/corpus/built/glsl/structured-members.spv", "--compact-ids"},
};

START_TEST(every_allocation_may_fail)
{
    for (size_t failing = 1;; failing++) {
        Host host = {.failing_request = failing};
        spvmend_context *context = create(&host);
        if (!context)
            continue;
        spvmend_status status = add_flags(context, MAIN_JOB, jobs[_i].flag);
        status = status == SPVMEND_OK ? run_file(context, jobs[_i].path) : status;
        bool failed = host.requests >= failing;
        ck_assert_int_eq(status, failed ? SPVMEND_ERROR_MEMORY : SPVMEND_OK);
        ck_assert_str_eq(host.code, failed ? "out-of-memory" : "");
        ck_assert(!spvmend_words(context, NULL) == failed);
        destroy(context, &host);
        if (!failed) {
            ck_assert_uint_gt(failing, 5);
            break;
        }
    }
}
END_TEST

START_TEST(the_memory_limit_holds_and_can_be_lifted)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    ck_assert_int_eq(add_flags(context, MAIN_JOB), SPVMEND_OK);
    size_t limit = 100 << 10;
    for (;; limit += 16 << 10) {
        spvmend_set_memory_limit(context, limit);
        spvmend_status status = run_file(context, SHADER);
        ck_assert_uint_le(host.peak, limit + 2048);
        if (status == SPVMEND_OK)
            break;
        ck_assert_int_eq(status, SPVMEND_ERROR_MEMORY);
    }
    ck_assert_str_eq(host.code, "memory-limit");
    ck_assert_uint_eq(digest(context), digest_of_main_job());
    destroy(context, &host);
}
END_TEST

START_TEST(a_run_can_be_cancelled_at_every_poll)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    ck_assert_int_eq(add_flags(context, MAIN_JOB), SPVMEND_OK);
    spvmend_status status = SPVMEND_ERROR_CANCELLED;
    while (status == SPVMEND_ERROR_CANCELLED) {
        ck_assert_uint_eq(host.errors, host.cancelling_poll++);
        host.polls = 0;
        status = run_file(context, SHADER);
    }
    ck_assert_uint_gt(host.errors, 3);
    ck_assert_uint_eq(digest(context), digest_of_main_job());
    destroy(context, &host);
}
END_TEST

START_TEST(refused_flags_take_no_effect)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    char flag[] = "--target-env=vulkan1.3";
    ck_assert_int_eq(add_flags(context, MAIN_JOB, flag), SPVMEND_OK);
    memset(flag, 0, sizeof flag);
    ck_assert_int_eq(add_flags(context, "--strip-debug", "--emit-text", "-o"), SPVMEND_ERROR_USAGE);
    ck_assert_str_eq(host.code, "unknown-flag");
    ck_assert_int_eq(add_flags(context, "--target-env"), SPVMEND_ERROR_USAGE);
    ck_assert_str_eq(host.code, "missing-value");
    ck_assert_int_eq(run_file(context, SHADER), SPVMEND_OK);
    ck_assert_uint_eq(digest(context), digest_of_main_job());
    ck_assert_ptr_null(spvmend_text(context));
    destroy(context, &host);
}
END_TEST

START_TEST(the_input_may_be_the_last_result_or_unaligned)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    ck_assert_int_eq(add_flags(context, "--skip-validation"), SPVMEND_OK);
    ck_assert_int_eq(run_file(context, SHADER), SPVMEND_OK);
    uint32_t wanted = digest(context);
    size_t count = 0;
    const uint32_t *words = spvmend_words(context, &count);
    ck_assert_int_eq(spvmend_run(context, words, count * 4), SPVMEND_OK);
    ck_assert_uint_eq(digest(context), wanted);

    char *shifted = malloc(count * 4 + 1);
    memcpy(shifted + 1, spvmend_words(context, NULL), count * 4);
    ck_assert_int_eq(spvmend_run(context, shifted + 1, count * 4), SPVMEND_OK);
    free(shifted);
    ck_assert_uint_eq(digest(context), wanted);

    ck_assert_int_eq(spvmend_run(context, "void main() {}", 14), SPVMEND_ERROR_INPUT);
    ck_assert(!spvmend_words(context, &count) && !count && !spvmend_heap_report(context));
    destroy(context, &host);
}
END_TEST

START_TEST(null_is_an_error_not_a_crash)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    ck_assert_ptr_null(spvmend_create(&(spvmend_allocator){allocate, NULL, &host}));
    ck_assert_int_eq(spvmend_run(NULL, "", 0), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_run(context, NULL, 20), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_run(context, NULL, 0), SPVMEND_ERROR_INPUT);
    ck_assert_int_eq(spvmend_add_flags(context, NULL, 1), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(add_flags(context, "--target-env", NULL), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_add_flags(context, NULL, 0), SPVMEND_OK);
    spvmend_destroy(NULL);
    destroy(context, &host);
}
END_TEST

START_TEST(diagnostics_format_as_snprintf_does)
{
    const spvmend_diagnostic diagnostic = {
        SPVMEND_SEVERITY_WARNING, "code", "one\ntwo", "f\n", "a.hlsl", 3, 6, "\xc3\xa9\x1b\t x", 0};
    const char *wanted = "a.hlsl:3:6: warning: in function 'f\\x0a': one\n  two [code]\n"
                         "     3 | \xc3\xa9\\x1b\t x\n"
                         "       |      \t ^\n";
    for (size_t size = 0; size < strlen(wanted) + 2; size++) {
        char *text = size ? malloc(size) : NULL;
        ck_assert_uint_eq(spvmend_format_diagnostic(&diagnostic, "a.spv", false, text, size),
                          strlen(wanted));
        ck_assert(!text || (strlen(text) == size - 1 && strncmp(text, wanted, size - 1) == 0));
        free(text);
    }
}
END_TEST

typedef struct {
    OsLock *lock;
    uint32_t wanted, matches;
    char *input;
    size_t size;
} Race;

static void run_in_thread(void *user)
{
    Race *race = user;
    spvmend_context *context = spvmend_create(NULL);
    (void)add_flags(context, MAIN_JOB);
    for (int i = 0; i < 10; i++) {
        (void)spvmend_run(context, race->input, race->size);
        os_lock(race->lock);
        race->matches += digest(context) == race->wanted;
        os_unlock(race->lock);
    }
    spvmend_destroy(context);
}

START_TEST(contexts_run_side_by_side)
{
    Race race = {.lock = os_lock_create(), .wanted = digest_of_main_job()};
    race.input = os_read_file(SHADER, 1 << 24, &race.size);
    os_run_threads(4, run_in_thread, &race);
    ck_assert_uint_eq(race.matches, 40);
    free(race.input);
    os_lock_destroy(race.lock);
}
END_TEST

START_TEST(dxc_arguments_become_a_call_and_a_context)
{
    const wchar_t *arguments[] = {L"-spirv",
                                  L"-D",
                                  L"A=\u00e9\U0001f600",
                                  L"--heap-counters",
                                  L"binding",
                                  L"-fspv-target-env=vulkan1.3",
                                  L"-fspv-use-descriptor-heap"};
    for (size_t failing = 1;; failing++) {
        Host host = {.failing_request = failing};
        spvmend_context *context = create(&host);
        const spvmend_dxc_call *call = NULL;
        spvmend_status status = spvmend_translate_dxc_wide(context, arguments, 7, &call);
        if (host.requests >= failing) {
            ck_assert(status != SPVMEND_OK && !call);
            destroy(context, &host);
            continue;
        }
        host.failing_request = 0;
        const char *wanted[] = {
            "-spirv", "-D", "A=\xc3\xa9\xf0\x9f\x98\x80", "-fspv-target-env=vulkan1.3", "-fcgl",
            "-Vd",    NULL};
        ck_assert(call->needs_run && call->count == 6);
        for (size_t i = 0; i <= call->count; i++)
            ck_assert_pstr_eq(call->arguments[i], wanted[i]);
        ck_assert_int_eq(wcscmp(call->wide_arguments[2], arguments[2]), 0);
        ck_assert_int_eq(run_file(context, SHADER), SPVMEND_OK);
        ck_assert_uint_eq(digest(context), digest_of_main_job());
        destroy(context, &host);
        break;
    }
}
END_TEST

START_TEST(dxc_arguments_may_need_no_run_or_be_refused)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    const spvmend_dxc_call *call = NULL;
    const char *arguments[] = {"-spirv", "--no-such-flag", "-MD", NULL};
    ck_assert_int_eq(spvmend_translate_dxc(context, arguments, 3, &call), SPVMEND_OK);
    ck_assert(!call->needs_run && call->count == 2);
    ck_assert_int_eq(spvmend_translate_dxc(context, arguments, 2, &call), SPVMEND_ERROR_USAGE);
    ck_assert_str_eq(host.code, "unknown-flag");
    ck_assert_int_eq(spvmend_translate_dxc(context, arguments, 4, &call), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_scan_dxc_source(context, NULL, 1), SPVMEND_ERROR_USAGE);
    ck_assert(!call && host.errors == 3);
    destroy(context, &host);
}
END_TEST

#define STAGE_TYPES                                                                                \
    "OpDecorate %v Location 0 OpDecorate %o Location 1\n"                                          \
    "%void = OpTypeVoid %fn = OpTypeFunction %void %f = OpTypeFloat 32 %two = OpConstant %f 2\n"   \
    "%in = OpTypePointer Input %f %out = OpTypePointer Output %f\n"
#define STAGE_START(model) "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint " model
#define STAGE_CODE(code)                                                                           \
    "%main = OpFunction %void None %fn %l = OpLabel " code " OpReturn OpFunctionEnd\n"

static const char vertex_text[] = STAGE_START("Vertex %main \"main\" %v %o\n") STAGE_TYPES
    "%v = OpVariable %out Output %o = OpVariable %out Output\n" STAGE_CODE("OpStore %v %two");
static const char fragment_text[] = STAGE_START(
    "Fragment %main \"main\" %v %o\n") "OpExecutionMode %main OriginUpperLeft\n" STAGE_TYPES
                                       "%v = OpVariable %in Input %o = OpVariable %out "
                                       "Output\n" STAGE_CODE("%x = OpLoad %f %v OpStore %o %x");
static const spvmend_input two_stages[] = {{fragment_text, sizeof fragment_text - 1},
                                           {vertex_text, sizeof vertex_text - 1}};

START_TEST(linking_gives_a_result_for_each_input)
{
    Host host = {0};
    spvmend_context *context = create(&host);
    ck_assert_int_eq(add_flags(context, "--emit-text"), SPVMEND_OK);
    ck_assert_int_eq(spvmend_link_stages(context, two_stages, 2), SPVMEND_OK);
    const char *fragment = spvmend_text(context);
    ck_assert(spvmend_select_stage(context, 1) && !spvmend_select_stage(context, 2));
    const char *vertex = spvmend_text(context);
    ck_assert(strstr(fragment, "%float_2") && !strstr(fragment, "Input"));
    ck_assert(strstr(vertex, "Vertex") && !strstr(vertex, "Output"));

    spvmend_input again[] = {{vertex, strlen(vertex)}, {fragment, strlen(fragment)}};
    ck_assert_int_eq(spvmend_link_stages(context, again, 2), SPVMEND_OK);
    ck_assert_ptr_nonnull(strstr(spvmend_text(context), "Vertex"));
    ck_assert_int_eq(spvmend_link_stages(context, NULL, 2), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_link_stages(context, two_stages, 0), SPVMEND_ERROR_USAGE);
    ck_assert_int_eq(spvmend_link_stages(context, two_stages, 1), SPVMEND_ERROR_INPUT);
    ck_assert(!spvmend_select_stage(context, 0) && !spvmend_words(context, NULL));
    ck_assert_int_eq(spvmend_run(context, vertex_text, strlen(vertex_text)), SPVMEND_OK);
    ck_assert_ptr_nonnull(strstr(spvmend_text(context), "OpStore"));
    destroy(context, &host);
}
END_TEST

START_TEST(every_allocation_of_linking_may_fail)
{
    bool failed = true;
    for (size_t failing = 2; failed; failing++) {
        Host host = {.failing_request = failing};
        spvmend_context *context = create(&host);
        spvmend_status status = spvmend_link_stages(context, two_stages, 2);
        failed = host.requests >= failing;
        ck_assert_int_eq(status, failed ? SPVMEND_ERROR_MEMORY : SPVMEND_OK);
        destroy(context, &host);
    }
}
END_TEST

static bool is_this_one(void *user, const spvmend_fingerprint *fingerprint)
{
    return memcmp(user, fingerprint, sizeof *fingerprint) == 0;
}

START_TEST(a_known_result_is_not_validated)
{
    /* Only the validator misses the capability for this type. */
    static const char invalid[] = "OpCapability Shader\nOpCapability Linkage\n"
                                  "OpMemoryModel Logical GLSL450\n%long = OpTypeInt 64 0\n";
    spvmend_context *lax = spvmend_create(NULL), *strict = spvmend_create(NULL);
    ck_assert_int_eq(add_flags(lax, "--skip-validation"), SPVMEND_OK);
    ck_assert_int_eq(spvmend_run(lax, invalid, strlen(invalid)), SPVMEND_OK);
    ck_assert_ptr_null(spvmend_get_fingerprint(lax));
    spvmend_enable_fingerprint(lax, true);
    ck_assert_int_eq(spvmend_run(lax, invalid, strlen(invalid)), SPVMEND_OK);

    spvmend_fingerprint known = {{0}};
    spvmend_set_known_result_callback(strict, is_this_one, &known);
    ck_assert_int_eq(spvmend_run(strict, invalid, strlen(invalid)), SPVMEND_ERROR_INPUT);
    ck_assert_ptr_null(spvmend_get_fingerprint(strict));
    known = *spvmend_get_fingerprint(lax);
    ck_assert_int_eq(spvmend_run(strict, invalid, strlen(invalid)), SPVMEND_OK);
    ck_assert(is_this_one(&known, spvmend_get_fingerprint(strict)));
    spvmend_destroy(lax);
    spvmend_destroy(strict);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_known_result_is_not_validated);
    tcase_add_test(tests, linking_gives_a_result_for_each_input);
    tcase_add_test(tests, every_allocation_of_linking_may_fail);
    tcase_add_loop_test(tests, every_allocation_may_fail, 0, sizeof jobs / sizeof *jobs);
    tcase_add_test(tests, the_memory_limit_holds_and_can_be_lifted);
    tcase_add_test(tests, a_run_can_be_cancelled_at_every_poll);
    tcase_add_test(tests, refused_flags_take_no_effect);
    tcase_add_test(tests, the_input_may_be_the_last_result_or_unaligned);
    tcase_add_test(tests, null_is_an_error_not_a_crash);
    tcase_add_test(tests, diagnostics_format_as_snprintf_does);
    tcase_add_test(tests, contexts_run_side_by_side);
    tcase_add_test(tests, dxc_arguments_become_a_call_and_a_context);
    tcase_add_test(tests, dxc_arguments_may_need_no_run_or_be_refused);
}
