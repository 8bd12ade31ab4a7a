"""Every pass that `spvmend --help` lists, for tests that run them in random orders."""

import re

import kit

OPTION_GROUPS = {
    "Files and jobs",
    "Descriptor heaps",
    "What the input means",
    "Variants",
    "Output",
    "Validation",
    "Checking",
    "Warnings",
    "Looking inside",
    "One stage of a pipeline",
}

# For the flags that need a value. The runner knows its resources by set, binding and layout, so
# these leave the interface as it is.
VALUES = {
    "--convert-to-sampled-image": ["5:0"],
    "--loop-fission": ["1", "20"],
    "--loop-fusion": ["20", "1000"],
    "--loop-peeling-threshold": ["100", "10000"],
    "--loop-unroll-partial": ["2", "3"],
    "--modify-maximal-reconvergence": ["add", "remove"],
    "--set-spec-const-default-value": ["0:3"],
    "--struct-packing": ["Results:std430"],
    "--switch-descriptorset": ["5:6"],
}


def pass_flags() -> list[str]:
    flags = []
    for group in kit.must(kit.SPVMEND, "--help").split("\n\n"):
        if group.partition(":\n")[0] not in OPTION_GROUPS:
            for name, needs_value in re.findall(r"^  (-[\w-]+)(=?)", group, re.MULTILINE):
                flags += [f"{name}={value}" for value in VALUES[name]] if needs_value else [name]
    return flags
