/* DXC gives statics their first values at the start of each entry point. An exported function that
 * another module calls would read them unset.
 *
 *     %table = OpVariable %pointer Private       =>   %table = OpVariable %pointer Private %values
 *     in an entry point: OpStore %table %values
 *
 * Values that are not constants come from a copy of the entry point's start, which runs once in an
 * invocation. In a library with no entry point the values are gone. */
#include "repair/liveness.h"
#include "repair/steps.h"

static bool is_unset_static(const Inst *inst)
{
    return is_variable_in(inst, SpvStorageClassPrivate) && inst->count == AT_Variable_Initializer;
}

/* A static inside a function is set where it is declared, in a block that ends by raising a flag.
 * Only such flags have an initializer. */
static void note_static_local(Module *m, const Block *block, Map *locals)
{
    const Inst *raise = previous_code(terminator(block));
    if (!raise || raise->op != SpvOpStore || stored_value_def(m, raise)->op != SpvOpConstantTrue)
        return;
    const Inst *flag = accessed_pointer_def(m, raise);
    if (!is_variable_in(flag, SpvStorageClassPrivate) || is_unset_static(flag))
        return;
    for_each_inst(block, inst)
        if (inst->op == SpvOpStore)
            map_set(&m->scratch, locals, root_of(m, accessed_pointer(m, inst))->id, true);
}

static Words unset_statics(Module *m)
{
    Map locals = {0};
    Words statics = {0};
    for_each_function(m, fn)
        for_each_block(fn, block)
            note_static_local(m, block, &locals);
    for_each_in(m->globals, inst)
        if (is_unset_static(inst) && !map_get(&locals, inst->id))
            vec_push(&m->scratch, statics, inst->id);
    return statics;
}

/* The statics that an exported function may read before anything sets them. */
static Words statics_read_unset(Module *m, FunctionVec exports)
{
    Words statics = unset_statics(m), read = {0};
    const Liveness *liveness = find_liveness(m, statics);
    for (uint32_t i = 0; i < statics.count; i++)
        for (uint32_t n = 0; n < exports.count; n++)
            if (is_read_on_entry(liveness, exports.items[n], statics.items[i])) {
                vec_push(&m->scratch, read, statics.items[i]);
                break;
            }
    return read;
}

static Id known_constant(const Module *m, const Map *constants, Id value)
{
    return is_constant(m, value) ? value : map_get(constants, value);
}

/* DXC builds even a list of literals at run time. */
static Id constructed_constant(Module *m, const Map *constants, const Inst *construct)
{
    if (construct->count != element_count(m, construct->type))
        return 0;
    Id *parts = arena_array(&m->scratch, Id, construct->count);
    for (uint32_t i = 0; i < construct->count; i++) {
        parts[i] = known_constant(m, constants, arg(m, construct, i));
        if (!parts[i] || type_of(m, parts[i]) != element_type(m, construct->type, i))
            return 0;
    }
    return composite_constant(m, construct->type, parts, construct->count);
}

#define NOT_CONSTANT UINT32_MAX

/* From each static that the wrapper sets ahead of `call` to its constant, or to NOT_CONSTANT. */
static Map first_values(Module *m, const Inst *call)
{
    Map constants = {0}, values = {0};
    for_each_inst_of(call->block->function, inst) {
        if (inst == call)
            return values;
        if (inst->op == SpvOpCompositeConstruct)
            map_set(&m->scratch, &constants, inst->id, constructed_constant(m, &constants, inst));
        if (inst->op != SpvOpStore)
            continue;
        Id variable = root_of(m, accessed_pointer(m, inst))->id;
        Id constant = known_constant(m, &constants, stored_value(m, inst));
        bool is_whole = constant && type_of(m, constant) == target_type(m, variable)
                        && !holds_opaque(m, type_of(m, constant)) && !map_get(&values, variable);
        map_set(&m->scratch, &values, variable, is_whole ? constant : NOT_CONSTANT);
    }
    return values;
}

/* A copy of the wrapper that stops ahead of `call`, and that does nothing once `done` is true. */
static Id add_initializer(Module *m, const Inst *call, Id done)
{
    Function *fn = clone_function(m, call->block->function);
    set_name(m, fn->header.id, "init.statics");
    for_each_inst(fn->first, inst)
        if (is_debug_record(inst, DEBUG_FUNCTION_DEFINITION))
            remove_inst(m, inst);
    Inst *stop = source_call(m, &(EntryPoint){.function = fn->header.id});
    Block *last = stop->block;
    split_block(m, stop);
    set_terminator(m, last, SpvOpReturn, NULL, 0);

    Block *work = split_block(m, builder_at_start(m, fn->first).before),
          *skip = add_block(m, fn, NULL);
    set_terminator(m, skip, SpvOpReturn, NULL, 0);
    Builder b = builder_at_end(m, fn->first);
    set_terminator(m, fn->first, SpvOpBranchConditional,
                   WORDS(build_load(&b, done), skip->label.id, work->label.id));
    fn->first->merge = skip;
    b = builder_at_start(m, work);
    build_store(&b, done, bool_constant(m, true));
    tidy_cfg(m, fn);
    return fn->header.id;
}

/* Every export calls it, or one could undo what another has stored. */
static void initialize_on_first_call(Module *m, const Inst *call, FunctionVec exports)
{
    Id type = pointer_type(m, SpvStorageClassPrivate, bool_type(m));
    Id done =
        add_global(m, SpvOpVariable, type, WORDS(SpvStorageClassPrivate, bool_constant(m, false)))
            ->id;
    set_name(m, done, "init.done");
    require_editable(m, call, BLOCKS_LEGALIZATION);
    Id initializer = add_initializer(m, call, done);
    for (uint32_t n = 0; n < exports.count; n++) {
        Builder b = builder_at_start(m, exports.items[n]->first);
        require_editable(m, b.before, BLOCKS_LEGALIZATION);
        build(&b, SpvOpFunctionCall, void_type(m), &initializer, 1);
    }
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        const Function *wrapper = function_of(m, resolve(m, m->entry_points.items[i].function));
        Builder b = builder_at_start(m, wrapper->first);
        require_editable(m, b.before, BLOCKS_LEGALIZATION);
        build_store(&b, done, bool_constant(m, true));
    }
}

/* Reports the first read of each static. An unassigned resource has an error of its own. */
static void report_lost_values(Module *m, Words statics)
{
    Map waiting = {0};
    for (uint32_t i = 0; i < statics.count; i++)
        map_set(&m->scratch, &waiting, statics.items[i],
                !carries_resource(m, target_type(m, statics.items[i])));
    for_each_module_inst(m, inst)
        for_each_id_arg(inst, i) {
            Id variable = arg(m, inst, i);
            if (is_debug(inst) || inst->op == SpvOpStore || !map_get(&waiting, variable))
                continue;
            map_set(&m->scratch, &waiting, variable, false);
            report_doubt(m, inst, DOUBT_STATIC_UNSET,
                         "an exported function reads the static '%s', and DXC drops the "
                         "first values of statics in a library that has no entry point; "
                         "declare it inside the function, or add an entry point",
                         display_name(m, variable));
        }
}

void initialize_library_statics(Module *m)
{
    FunctionVec exports = {0};
    for_each_function(m, fn)
        if (fn->first && has_linkage(m, fn->header.id))
            vec_push(&m->scratch, exports, fn);
    if (!exports.count)
        return;
    Words statics = statics_read_unset(m, exports);
    if (!m->entry_points.count) {
        report_lost_values(m, statics);
        return;
    }
    const Inst *call = source_call(m, &m->entry_points.items[0]);
    Map values = call ? first_values(m, call) : (Map){0};
    bool needs_code = false;
    for (uint32_t i = 0; i < statics.count; i++) {
        Id value = map_get(&values, statics.items[i]);
        needs_code |= value == NOT_CONSTANT;
        if (value && value != NOT_CONSTANT)
            append_args(m, def(m, statics.items[i]), &value, 1);
    }
    if (needs_code)
        initialize_on_first_call(m, call, exports);
}
