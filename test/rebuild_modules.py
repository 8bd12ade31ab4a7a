"""Compiles the stored test modules anew. What they must write stays as it was recorded.

usage: rebuild_modules.py DXC REGEX      only the modules whose paths match
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import corpus
import kit
import pass_file

SOURCES = corpus.FOLDER / "sources"
OPTIONS_OF_SUITE = {
    "debug": ["-fspv-debug=vulkan-with-source"],
    "native": ["-fspv-use-descriptor-heap"],
}
# In its native mode, DXC does not add these for an acceleration structure by itself.
NATIVE_SCENE = [
    f"-fspv-extension=SPV_{name}"
    for name in ("KHR_ray_query", "EXT_descriptor_heap", "KHR_untyped_pointers")
]


def source_and_options(case):
    name, _, variant = case.name.rpartition("-")
    options = list(OPTIONS_OF_SUITE.get(case.suite, []))
    if case.suite == "growth":
        source = SOURCES / "growth" / f"{name}.hlsl"
        usual = int(re.search(r"// usual: N=(\d+)", source.read_text())[1])
        return source, [f"-DN={usual * int(variant.removesuffix('x'))}"]
    for source in SOURCES.glob(f"*/{case.name}.*"):
        return source, options
    options += NATIVE_SCENE if (case.suite, name) == ("native", "scene") else []
    target = ["-T", "cs_6_6", "-E", "main", "-fspv-target-env=vulkan1.3"]
    return SOURCES / "heap/paths.hlsl", [*target, f"-DKIND_{name}", f"-DPATH_{variant}", *options]


def compile_module(dxc, module, source, options):
    own = re.search(r"^// (?:dxc|glslang): (.*)", source.read_text(), re.MULTILINE)
    options = [*(own[1].split() if own else []), *options, source.name]
    # Debug information holds the command line, so its paths are relative.
    includes, output = (os.path.relpath(path, source.parent) for path in (SOURCES, module))
    if source.suffix == ".hlsl":
        command = [dxc, "-spirv", "-fcgl", "-Vd", "-I", includes, *options, "-Fo", output]
    else:
        command = ["glslang", "-V", "--quiet", *options, "-o", output]
    result = kit.run(*command, cwd=source.parent)
    if result.returncode:
        print(f"{module} stays as it was:\n{result.stdout}{result.stderr}", file=sys.stderr)
    return result.returncode == 0


def main():
    dxc, pattern = sys.argv[1:]
    dxc = os.path.abspath(dxc) if os.sep in dxc else dxc
    jobs = [(case.path, *source_and_options(case)) for case in corpus.cases()]
    sources = [path for path in pass_file.find_all() if path.suffix == ".hlsl"]
    sources += [*kit.TEST.glob("dxc/shaders/*.hlsl"), *kit.TEST.glob("variants/*.hlsl")]
    jobs += [(source.with_suffix(".spv"), source, []) for source in sources]
    chosen = [job for job in jobs if re.search(pattern, job[0].as_posix())]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = sum(pool.map(lambda job: compile_module(dxc, *job), chosen))
    print(f"{built} of {len(chosen)} modules compiled")
    sys.exit(not chosen or built < len(chosen))


if __name__ == "__main__":
    main()
