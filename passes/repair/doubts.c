#include "repair/doubts.h"

static const char codes[DOUBT_COUNT][32] = {
    [DOUBT_STATIC_ARGUMENT] = "static-resource-argument",
    [DOUBT_STATIC_UNSET] = "static-value-lost",
    [DOUBT_COUNTER_UNNAMED] = "counter-names-stripped",
    [DOUBT_COHERENCE] = "coherence-assumed",
    [DOUBT_QUERY_IN_LOOP] = "ray-query-overwritten",
    [DOUBT_STALE_HEAP_INDEX] = "native-heap-index-stale",
};

const char *doubt_code(Doubt doubt)
{
    return codes[doubt];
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
