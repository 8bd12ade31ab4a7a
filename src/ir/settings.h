/* The options that passes can see. They hold for the whole pipeline, and all default to zero. */
#ifndef SPVMEND_SETTINGS_H
#define SPVMEND_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { HEAP_RESOURCE, HEAP_SAMPLER, HEAP_COUNTER } HeapKind;

/* A bound array that the user says is a view of a heap. */
typedef struct {
    HeapKind kind;
    uint32_t set, binding, first_slot;
} HeapBinding;

typedef enum { COUNTERS_BINDING, COUNTERS_ADJACENT, COUNTERS_OFFSET, COUNTERS_TABLE } CounterModel;

typedef struct {
    bool native; /* --descriptor-heap */
    bool trust_uniform_indices;
    uint32_t resource_stride, sampler_stride; /* 0 for the default */
    CounterModel counters;
    uint32_t counter_slot; /* N of offset:N, or S of table:S */
    const HeapBinding *bindings;
    uint32_t binding_count;
} HeapSettings;

/* The pipeline turns INLINE_DEFAULT into INLINE_SMALL under -Os. Otherwise it means all. */
typedef enum { INLINE_DEFAULT, INLINE_ALL, INLINE_SMALL, INLINE_NEEDED } Inlining;

typedef enum { FLOAT_MATH_SAFE, FLOAT_MATH_STRICT, FLOAT_MATH_FAST } FloatMath;

/* What DXC's command line and source say, and its module does not. */
typedef struct {
    /* Names and shared bindings come out as from DXC's own passes, where ours would differ. */
    bool stands_in;
    bool inverts_y;                    /* -fvk-invert-y */
    const char *const *combined_names; /* of the resources with [[vk::combinedImageSampler]] */
    uint32_t combined_count;
} SourceFacts;

/* A value for a specialization constant. */
typedef struct {
    const char *name; /* or NULL, for the one with `id` */
    uint32_t id;
    const char *text; /* as --set-spec-const-default-value spells it */
    uint64_t bits;    /* in its place, for passes/variants */
} SpecValue;

typedef struct {
    const char *old_name, *new_name;
} Renaming;

/* Which variant of the module is wanted. It is picked ahead of all passes. */
typedef struct {
    const SpecValue *values;
    const char *const *entry_points;
    const Renaming *renamings;
    uint32_t value_count, entry_point_count, renaming_count;
} VariantSettings;

static inline bool picks_variant(const VariantSettings *variant)
{
    return variant->value_count || variant->entry_point_count || variant->renaming_count;
}

typedef struct {
    HeapSettings heap;
    VariantSettings variant;
    SourceFacts source;
    FloatMath float_math;
    Inlining inlining;
    uint32_t trusted_doubts; /* a bit for each code that --trust-dxc names */
    bool preserve_bindings, preserve_interface, preserve_spec_constants;
    bool keeps_interface_names;
    bool may_stay_illegal;        /* the user says that a later run legalizes */
    bool legalizes_if_needed;     /* a copied resource calls for legalization, not for an error */
    bool allows_variable_offsets; /* the device takes a texel offset that is no constant */
    bool targets_vulkan;          /* the output is held to Vulkan's rules */
    /* What the passes after the running one will do. The pipeline keeps these up to date. */
    bool saves_bytes;             /* -Os, which keeps calls and loops, is the last recipe */
    bool clamps_indices_later;    /* --graphics-robust-access */
    bool resolves_bindings_later; /* --resolve-binding-conflicts */
    uint32_t peeling_threshold;
    uint32_t max_id_bound; /* 0 for LIMIT_ID_BOUND */

    /* For finding faults in spvmend itself. */
    bool no_gating; /* run even the steps whose subject is absent */
    bool limit_rewrites;
    uint32_t rewrite_limit;
} Settings;

#endif
