#include "repair/doubts.h"

static const struct {
    char code[32];
} doubts[DOUBT_COUNT] = {
    [DOUBT_STATIC_ARGUMENT] = {.code = "static-resource-argument"},
    [DOUBT_STATIC_UNSET] = {.code = "static-value-lost"},
    [DOUBT_COUNTER_UNNAMED] = {.code = "counter-names-stripped"},
    [DOUBT_COHERENCE] = {.code = "coherence-assumed"},
    [DOUBT_QUERY_IN_LOOP] = {.code = "ray-query-overwritten"},
    [DOUBT_STALE_HEAP_INDEX] = {.code = "native-heap-index-stale"},
};

const char *doubt_code(Doubt doubt)
{
    return doubts[doubt].code;
}

void report_doubt(Module *m, const Inst *at, Doubt doubt, const char *format, ...)
{
    if (is_trusted(m, doubt))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&m->scratch, format, arguments);
    va_end(arguments);
    report_error(m, at, doubt_code(doubt),
                 "%s. If the module means what DXC wrote, pass --trust-dxc=%s", message,
                 doubt_code(doubt));
}
