#include "gate.h"

#include "messages.h"

/* Returns the complaint about the module under the rules that it chooses. */
static const char *choose_standard(Gate *gate, Arena *scratch, Validity *validity, Words module)
{
    *validity = (Validity){standard_for(gate->tools, scratch, &gate->options->validator, module),
                           .fault = NO_FAULT};
    const char *complaint = breach_of(gate->tools, scratch, &validity->standard, module);
    validity->fault = fault_of(complaint);
    return complaint;
}

static void check_input(Gate *gate, uint32_t index)
{
    const Options *options = gate->options;
    Arena *arena = gate->arena;
    Validity *validity = &gate->validity[index];
    const char *complaint = choose_standard(gate, arena, validity, gate->input->modules[index]);
    const char *name = input_title(arena, options, index);
    if (complaint && options->fail_on_validation_error)
        runtime_fail(arena->runtime, FAILURE_INPUT, "invalid-input",
                     "%s is invalid: %s; leave out --fail-on-validation-error to reduce it", name,
                     complaint);
    if (complaint)
        say(SEVERITY_NOTE, NULL, "%s is invalid, so the result may be too: %s", name, complaint);
    else if (validity->standard.rules.relaxed != options->validator.relaxed)
        say(SEVERITY_NOTE, NULL,
            "%s is invalid under the usual rules, so candidates are held to: spirv-val%s", name,
            rules_text(arena, &validity->standard.rules));
}

static bool minds_interfaces(const Gate *gate)
{
    return gate->options->keeps_interface || gate->input->module_count > 1;
}

static void study_behaviour(Gate *gate, uint32_t index)
{
    gate->definedness[index] = study_definedness(gate->arena, gate->input->modules[index]);
    const char *obstacle = gate->definedness[index].behaviour.obstacle;
    if (obstacle)
        say(SEVERITY_WARNING, "unguarded-candidates",
            "the interpreter cannot run %s, so a candidate may do something undefined or endless: "
            "%s",
            input_title(gate->arena, gate->options, index), obstacle);
}

void open_gate(Gate *gate)
{
    gate->validates = can_validate() && !gate->options->skip_validation;
    if (!can_validate() && !gate->options->skip_validation)
        say(SEVERITY_NOTE, NULL,
            "this build has no validator, so it leaves out the edits that only one could check; "
            "--skip-validation tries those too");
    for (uint32_t i = 0; i < gate->input->module_count; i++) {
        gate->validity[i].fault = NO_FAULT;
        if (gate->validates)
            check_input(gate, i);
        if (gate->options->stays_defined)
            study_behaviour(gate, i);
        if (minds_interfaces(gate))
            gate->interfaces[i] = find_interface(gate->arena, gate->input->modules[i]);
    }
}

static Fault fault_in(Gate *gate, Arena *scratch, Validity *validity, Words module)
{
    if (!gate->validates)
        return NO_FAULT;
    Key key = key_of_words(module.items, module.count);
    if (!map_get(&validity->faults, key))
        map_set(gate->arena, &validity->faults, key,
                fault_of(breach_of(gate->tools, scratch, &validity->standard, module)));
    return map_get(&validity->faults, key);
}

/* The validator names only the first fault, so removing that one may bring out another. A guess
 * is more likely to have made the new fault than to have found it. */
static bool is_valid_enough(const Validity *validity, const Edit *edit, Fault fault)
{
    return fault == NO_FAULT || fault == validity->fault
           || (validity->fault != NO_FAULT && edit->risk != RISK_GUESS);
}

static bool fits_pipeline(const Gate *gate, Arena *scratch, const Case *candidate, uint32_t changed)
{
    Interface interfaces[MOST_MODULES];
    for (uint32_t i = 0; i < candidate->module_count; i++)
        interfaces[i] = find_interface(scratch, candidate->modules[i]);
    if (gate->options->keeps_interface)
        return keeps_interface(&gate->interfaces[changed], &interfaces[changed]);
    return stages_match(gate->interfaces, interfaces, candidate->module_count);
}

Admission admit(Gate *gate, Arena *scratch, const Edit *edit, const Case *candidate,
                uint32_t changed)
{
    Validity *validity = &gate->validity[changed];
    Words module = candidate->modules[changed];
    if (minds_interfaces(gate) && !fits_pipeline(gate, scratch, candidate, changed))
        return REFUSED_OTHERWISE;
    if (!is_valid_enough(validity, edit, fault_in(gate, scratch, validity, module)))
        return REFUSED_AS_INVALID;
    if (gate->options->stays_defined
        && !is_as_defined(gate->arena, scratch, &gate->definedness[changed], module))
        return REFUSED_OTHERWISE;
    return ADMITTED;
}

bool can_check(const Gate *gate, const Edit *edit, uint32_t module)
{
    bool may_guess =
        gate->validates || gate->options->skip_validation || edit->traits & EDIT_DESPERATE;
    return (edit->risk != RISK_GUESS || may_guess)
           && !(edit->traits & EDIT_CHECKED_LATE && gate->validity[module].fault != NO_FAULT);
}

bool may_get_stricter(const Gate *gate, uint32_t module)
{
    const Validity *validity = &gate->validity[module];
    const Standard *standard = &validity->standard;
    const ValidatorOptions *asked = &gate->options->validator;
    return gate->validates
           && (validity->fault != NO_FAULT || standard->rules.relaxed != asked->relaxed
               || (!asked->environment
                   && (!standard->vulkan.environment
                       || standard->vulkan.relaxed != asked->relaxed)));
}

void follow_best_case(Gate *gate, Arena *scratch, const Case *best, bool restart)
{
    for (uint32_t i = 0; gate->validates && i < best->module_count; i++) {
        Validity *validity = &gate->validity[i];
        if (restart)
            choose_standard(gate, scratch, validity, gate->input->modules[i]);
        if (!may_get_stricter(gate, i))
            continue;
        validity->fault = fault_in(gate, scratch, validity, best->modules[i]);
        /* Only once a module is valid does it show which stricter rules it meets. */
        if (validity->fault == NO_FAULT)
            choose_standard(gate, scratch, validity, best->modules[i]);
    }
}
