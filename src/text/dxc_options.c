#include "text/dxc_options.h"

#include "support/runtime.h"
#include "support/text.h"

typedef enum {
    BARE,   /* -Od */
    JOINED, /* -fspv-debug=line */
    EITHER, /* -Fo FILE or -FoFILE */
    SPACED, /* -HV 2021, as two words or as one */
    TWO,    /* -fvk-t-shift 10 0 */
    FOUR,
} Form;

typedef struct {
    const char *name; /* a leading slash means that a dash will do too */
    Form form;
    DxcKind kind;
} Row;

/* Beside the options that we act on, this has all whose value may be a word of its own, so that a
 * value is never taken for an option or for the input. */
static const Row rows[] = {
    {"-spirv", BARE, DXC_SPIRV},
    {"/fcgl", BARE, DXC_RAW},
    {"/T", EITHER, DXC_PROFILE},
    {"/E", EITHER, DXC_ENTRY_POINT},
    {"/D", EITHER, DXC_DEFINE},
    {"-include", EITHER, DXC_FORCED_INCLUDE},
    {"--include", EITHER, DXC_FORCED_INCLUDE},
    {"-imacros", EITHER, DXC_FORCED_INCLUDE},
    {"--imacros", EITHER, DXC_FORCED_INCLUDE},

    {"/help", BARE, DXC_HELP},
    {"--help", BARE, DXC_HELP},
    {"--help-hidden", BARE, DXC_HELP},
    {"/?", BARE, DXC_HELP},
    {"--version", BARE, DXC_NO_MODULE},
    {"/P", BARE, DXC_NO_MODULE},
    {"/Po", BARE, DXC_NO_MODULE},
    {"/M", BARE, DXC_NO_MODULE},
    {"/ast-dump", BARE, DXC_NO_MODULE},
    {"/ast-dump-implicit", BARE, DXC_NO_MODULE},
    {"/Odump", BARE, DXC_NO_MODULE},
    {"-verify", BARE, DXC_NO_MODULE},
    {"/dumpbin", BARE, DXC_NO_MODULE},
    {"/link", BARE, DXC_NO_MODULE},

    {"/Od", BARE, DXC_NO_OPTIMIZATION},
    {"/O0", BARE, DXC_NO_OPTIMIZATION},
    {"/O1", BARE, DXC_OPTIMIZATION},
    {"/O2", BARE, DXC_OPTIMIZATION},
    {"/O3", BARE, DXC_OPTIMIZATION},
    {"-Oconfig=", JOINED, DXC_PASS_LIST},
    {"/Vd", BARE, DXC_NO_VALIDATION},
    {"-fspv-target-env=", JOINED, DXC_ENVIRONMENT},
    {"-fvk-use-gl-layout", BARE, DXC_GL_LAYOUT},
    {"-fvk-use-dx-layout", BARE, DXC_SCALAR_LAYOUT},
    {"-fvk-use-scalar-layout", BARE, DXC_SCALAR_LAYOUT},
    {"-fspv-preserve-bindings", BARE, DXC_PRESERVE_BINDINGS},
    {"-fspv-preserve-interface", BARE, DXC_PRESERVE_INTERFACE},
    {"-fspv-max-id", SPACED, DXC_MAX_ID},
    {"-fspv-flatten-resource-arrays", BARE, DXC_FLATTEN_ARRAYS},
    {"/pack-optimized", BARE, DXC_PACK_SIGNATURE},
    {"/pack_optimized", BARE, DXC_PACK_SIGNATURE},
    {"-fspv-reduce-load-size", BARE, DXC_REDUCE_LOADS},
    {"/Gis", BARE, DXC_STRICT_FLOATS},
    {"-fvk-invert-y", BARE, DXC_INVERT_Y},
    {"-fspv-print-all", BARE, DXC_PRINT_ALL},
    {"-fspv-extension=", JOINED, DXC_EXTENSION},
    {"-fspv-use-vulkan-memory-model", BARE, DXC_MEMORY_MODEL},
    {"-fspv-use-descriptor-heap", BARE, DXC_NATIVE_HEAP},
    {"-fspv-use-emulated-heap", BARE, DXC_EMULATED_HEAP},
    {"-fvk-resource-heap-stride", SPACED, DXC_RESOURCE_STRIDE},
    {"-fvk-sampler-heap-stride", SPACED, DXC_SAMPLER_STRIDE},
    {"/WX", BARE, DXC_WARNINGS_FAIL},
    {"-Werror", BARE, DXC_WARNINGS_FAIL},
    {"/no-warnings", BARE, DXC_NO_WARNINGS},
    {"-w", BARE, DXC_NO_WARNINGS},
    {"-Wno-", JOINED, DXC_DISABLE_WARNING},

    {"/Fo", EITHER, DXC_OBJECT_FILE},
    {"/Fh", EITHER, DXC_HEADER_FILE},
    {"/Vn", EITHER, DXC_HEADER_VARIABLE},
    {"/Fc", EITHER, DXC_LISTING_FILE},
    {"/Cc", BARE, DXC_LISTING_COLOUR},
    {"/No", BARE, DXC_LISTING_OFFSETS},
    {"/Fe", EITHER, DXC_MESSAGE_FILE},
    {"/MD", BARE, DXC_DEPENDENCIES},
    {"/MF", EITHER, DXC_DEPENDENCY_FILE},
    {"/encoding", SPACED, DXC_ENCODING},

    {"/I", EITHER, DXC_FRONT_END},
    {"-o", EITHER, DXC_FRONT_END},
    {"/Fd", EITHER, DXC_FRONT_END},
    {"/Fi", EITHER, DXC_FRONT_END},
    {"/Fre", SPACED, DXC_FRONT_END},
    {"/Frs", SPACED, DXC_FRONT_END},
    {"/Fsh", SPACED, DXC_FRONT_END},
    {"/HV", SPACED, DXC_FRONT_END},
    {"/Zi", BARE, DXC_FRONT_END},
    {"/Zpr", BARE, DXC_FRONT_END},
    {"/Zpc", BARE, DXC_FRONT_END},
    {"/Ges", BARE, DXC_FRONT_END},
    {"/nologo", BARE, DXC_FRONT_END},
    {"/Qembed_debug", BARE, DXC_FRONT_END},
    {"/Qstrip_debug", BARE, DXC_FRONT_END},
    {"/enable-16bit-types", BARE, DXC_FRONT_END},
    {"/all-resources-bound", BARE, DXC_FRONT_END},
    {"/all_resources_bound", BARE, DXC_FRONT_END},
    {"--all-warnings", BARE, DXC_FRONT_END},
    {"/auto-binding-space", SPACED, DXC_FRONT_END},
    {"/binding-table-define", SPACED, DXC_FRONT_END},
    {"/default-linkage", SPACED, DXC_FRONT_END},
    {"/denorm", EITHER, DXC_FRONT_END},
    {"/exports", SPACED, DXC_FRONT_END},
    {"/external", SPACED, DXC_FRONT_END},
    {"/external-fn", SPACED, DXC_FRONT_END},
    {"/force-rootsig-ver", EITHER, DXC_FRONT_END},
    {"/force_rootsig_ver", EITHER, DXC_FRONT_END},
    {"/getprivate", EITHER, DXC_FRONT_END},
    {"/setprivate", EITHER, DXC_FRONT_END},
    {"/ignore-semdef", SPACED, DXC_FRONT_END},
    {"/override-semdef", SPACED, DXC_FRONT_END},
    {"/import-binding-table", EITHER, DXC_FRONT_END},
    {"/memdep-block-scan-limit", SPACED, DXC_FRONT_END},
    {"-mllvm", SPACED, DXC_FRONT_END},
    {"/opt-disable", SPACED, DXC_FRONT_END},
    {"/opt-enable", SPACED, DXC_FRONT_END},
    {"/opt-select", TWO, DXC_FRONT_END},
    {"/precise-output", SPACED, DXC_FRONT_END},
    {"/print-after", SPACED, DXC_FRONT_END},
    {"/print-before", SPACED, DXC_FRONT_END},
    {"/rootsig-define", SPACED, DXC_FRONT_END},
    {"/setrootsignature", EITHER, DXC_FRONT_END},
    {"/verifyrootsignature", EITHER, DXC_FRONT_END},
    {"/validator-version", SPACED, DXC_FRONT_END},
    {"-working-directory", EITHER, DXC_FRONT_END},
    {"-fvk-b-shift", TWO, DXC_FRONT_END},
    {"-fvk-s-shift", TWO, DXC_FRONT_END},
    {"-fvk-t-shift", TWO, DXC_FRONT_END},
    {"-fvk-u-shift", TWO, DXC_FRONT_END},
    {"-fvk-bind-globals", TWO, DXC_FRONT_END},
    {"-fvk-bind-resource-heap", TWO, DXC_FRONT_END},
    {"-fvk-bind-sampler-heap", TWO, DXC_FRONT_END},
    {"-fvk-bind-counter-heap", TWO, DXC_FRONT_END},
    {"-fvk-bind-register", FOUR, DXC_FRONT_END},
    {"-vkbr", FOUR, DXC_FRONT_END},
    {"-fspv-", JOINED, DXC_FRONT_END},
    {"-fvk-", JOINED, DXC_FRONT_END},
};

static bool spells(const char *word, const Row *row)
{
    if ((*word != '-' && *word != *row->name) || !starts_with(word + 1, row->name + 1))
        return false;
    char next = word[strlen(row->name)];
    return !next || row->form == JOINED || row->form == EITHER
           || (row->form == SPACED && next == ' ');
}

/* The longest name wins, as in DXC. */
static const Row *find_row(const char *word)
{
    const Row *found = NULL;
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (spells(word, row) && (!found || strlen(row->name) > strlen(found->name)))
            found = row;
    return found;
}

static DxcKind kind_without_row(const char *word)
{
    if (starts_with(word, "--") || strcmp(word, "-O") == 0 || strcmp(word, "-Os") == 0)
        return DXC_FOREIGN;
    return !*word || (*word == '-' && word[1]) ? DXC_UNLISTED : DXC_INPUT;
}

static size_t further_words(Form form, const char *joined_value)
{
    switch (form) {
    case EITHER:
    case SPACED:
        return *joined_value ? 0 : 1;
    case TWO:
        return 2;
    case FOUR:
        return 4;
    default:
        return 0;
    }
}

DxcArgument read_dxc_argument(const char *const *words, size_t left)
{
    const Row *row = find_row(words[0]);
    if (!row)
        return (DxcArgument){kind_without_row(words[0]), words[0], words, 1};
    const char *joined = words[0] + strlen(row->name);
    if (row->form != JOINED)
        joined += strspn(joined, " ");
    size_t further = further_words(row->form, joined);
    if (further >= left)
        return (DxcArgument){DXC_NO_MODULE, "", words, left};
    return (DxcArgument){row->kind, further ? words[1] : joined, words, 1 + further};
}

bool is_dxc_option(const char *word)
{
    /* These two take any ending, and we have them too, so the word is a slip of the pen. */
    const Row *row = find_row(word);
    return row && strcmp(row->name, "-o") != 0 && row->kind != DXC_DISABLE_WARNING;
}
