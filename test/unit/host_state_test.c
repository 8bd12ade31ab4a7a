/* The library neither depends on nor changes what its host has set on the calling thread. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "suite.h"

#include "spvmend.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

static const char shader[] = "OpCapability Shader\n"
                             "%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %out\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpDecorate %out Location 0\n"
                             "%void = OpTypeVoid\n"
                             "%float = OpTypeFloat 32\n"
                             "%vec4 = OpTypeVector %float 4\n"
                             "%pointer = OpTypePointer Output %vec4\n"
                             "%out = OpVariable %pointer Output\n"
                             "%a = OpConstant %float 2.25\n"
                             "%b = OpConstant %float -0.7\n"
                             "%tiny = OpConstant %float 1e-39\n"
                             "%signature = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %signature\n"
                             "%start = OpLabel\n"
                             "%x = OpExtInst %float %glsl RoundEven %a\n"
                             "%y = OpFDiv %float %a %b\n"
                             "%z = OpExtInst %float %glsl Sqrt %b\n"
                             "%w = OpFMul %float %tiny %a\n"
                             "%all = OpCompositeConstruct %vec4 %x %y %z %w\n"
                             "OpStore %out %all\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

typedef struct {
    int rounding, flags, traps;
    unsigned control;
    locale_t locale;
} State;

static State current_state(void)
{
    State state = {
        .rounding = fegetround(), .flags = fetestexcept(FE_ALL_EXCEPT), .locale = uselocale(NULL)};
#ifdef __GLIBC__
    state.traps = fegetexcept();
#endif
#ifdef __SSE__
    state.control = _mm_getcsr();
#endif
    return state;
}

/* A failed assertion would unwind through the library, so this only counts. */
typedef struct {
    State state;
    int changes, logs, diagnostics;
} Host;

static void compare_state(Host *host)
{
    State now = current_state(), then = host->state;
    host->changes += now.rounding != then.rounding || now.flags != then.flags
                     || now.traps != then.traps || now.control != then.control
                     || now.locale != then.locale;
}

static void *allocate(void *host, size_t size)
{
    compare_state(host);
    return malloc(size);
}

static void release(void *host, void *memory, size_t size)
{
    (void)size;
    compare_state(host);
    free(memory);
}

static void on_log(void *host, const char *text)
{
    ((Host *)host)->logs += text != NULL;
    compare_state(host);
}

static void on_diagnostic(void *host, const spvmend_diagnostic *diagnostic)
{
    ((Host *)host)->diagnostics += diagnostic != NULL;
    compare_state(host);
}

static bool never_cancel(void *host)
{
    compare_state(host);
    return false;
}

static bool round_upward(void *host)
{
    compare_state(host);
    (void)fesetround(FE_UPWARD);
    ((Host *)host)->state = current_state();
    return false;
}

/* Returns the output as text, for free(). */
static char *run_as_host(spvmend_cancel_callback poll)
{
    Host host = {.state = current_state()};
    spvmend_context *context = spvmend_create(&(spvmend_allocator){allocate, release, &host});
    spvmend_set_log_callback(context, on_log, &host);
    spvmend_set_diagnostic_callback(context, on_diagnostic, &host);
    spvmend_set_cancel_callback(context, poll, &host);
    const char *flags[] = {"-O", "--emit-text", "--time-report", "--no-such-flag"};
    int surprises = spvmend_add_flags(context, flags, 4) != SPVMEND_ERROR_USAGE;
    surprises += spvmend_add_flags(context, flags, 3) != SPVMEND_OK;
    surprises += spvmend_run(context, "x", 1) != SPVMEND_ERROR_INPUT;
    surprises += spvmend_run(context, shader, strlen(shader)) != SPVMEND_OK;
    char *text = surprises ? NULL : strdup(spvmend_text(context));
    spvmend_destroy(context);
    compare_state(&host);

    (void)fesetenv(FE_DFL_ENV); /* NOLINT(performance-no-int-to-ptr) */
    ck_assert_ptr_nonnull(text);
    ck_assert_int_eq(host.changes, 0);
    ck_assert(host.logs && host.diagnostics);
    return text;
}

enum { UPWARD, DOWNWARD, TOWARD_ZERO, FLUSHING, TRAPPING, STICKY_FLAG, CHANGED_MIDWAY, SETTINGS };

static void apply_setting(int setting)
{
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)feclearexcept(FE_ALL_EXCEPT);
    if (setting <= TOWARD_ZERO)
        (void)fesetround(modes[setting]);
    if (setting == STICKY_FLAG)
        (void)feraiseexcept(FE_DIVBYZERO);
#ifdef __GLIBC__
    if (setting == TRAPPING)
        (void)feenableexcept(FE_ALL_EXCEPT);
#endif
#ifdef __SSE__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    if (setting == FLUSHING)
        _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
}

START_TEST(the_result_is_the_same_and_the_state_stays)
{
    char *wanted = run_as_host(never_cancel);
    ck_assert_ptr_nonnull(strstr(wanted, "OpConstant %float 2\n"));

    locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", NULL), before = uselocale(own);
    apply_setting(_i);
    char *got = run_as_host(_i == CHANGED_MIDWAY ? round_upward : never_cancel);
    ck_assert_str_eq(got, wanted);
    (void)uselocale(before);
    if (own)
        freelocale(own);
    free(got);
    free(wanted);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_result_is_the_same_and_the_state_stays, 0, SETTINGS);
}
