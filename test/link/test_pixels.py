"""Each pipeline in pipelines/ draws the same before and after --link-stages.

A pipeline is the files with one stem. Their `// has:` and `// lacks:` lines speak of that stage's
linked module.
"""

import math
import os
import re

from random_pipeline import random_pipeline

import kit

FOLDER = kit.TEST / "link" / "pipelines"
PIPELINES = sorted({path.stem for path in FOLDER.iterdir()})
SEEDS = range(*map(int, os.environ.get("SEEDS", "0:4").split(":")))
COMPARE = kit.BUILD / "spvmend-compare"
PIXEL_FLOATS = 32 * 32 * 4

# A stage, and a change to its source that only a later stage or fixed hardware can show.
FAULTS = [
    ("basic.vert", "copy = colour.zyx", "copy = colour.zyy"),
    ("basic.vert", "gl_PointSize = 1;", ""),
    ("captured.vert", "only_captured = cos(a);", ""),
    ("tessellated.vert", "gl_Position = position;", ""),
    ("tessellated.vert", "fixed_value = 0.75", "fixed_value = 0.5"),
    ("tessellated.tesc", "gl_TessLevelInner[0] = 3;", ""),
    ("geometry.geom", "emit(0, 1, 1)", "emit(0, 1, 2)"),
    ("geometry.geom", "gl_Position = place[i];", "gl_Position = place[i] * (1 + (i & 1));"),
    ("meshlets.task", "payload.colour = sin(pushed[1]);", ""),
    ("meshlets.mesh", "face_fixed[0] = 3", "face_fixed[0] = 4"),
]


def code_of(module):
    """The opcodes in its functions, without debug records."""
    code = kit.disassemble(module).split(" = OpFunction ", 1)[1]
    return re.findall(r"\b(Op\w+)(?! %void %\w+ Debug)\b", code)


class Pixels(kit.TestCase):
    def modules_of(self, name, *options):
        folder = self.scratch / "".join(("in", *options))
        folder.mkdir()
        return [
            kit.compile_glsl(source, folder / f"{source.name}.spv", kit.DEFAULT_ENV, *options)
            for source in sorted(FOLDER.glob(f"{name}.*"))
        ]

    def linked(self, modules, *flags, name="out"):
        folder = self.scratch / name
        result = kit.spvmend("--link-stages", f"--output-dir={folder}", *flags, *modules)
        self.assertEqual(kit.succeeded(result).stderr, "")
        outputs = [folder / module.name for module in modules]
        for output in outputs:
            kit.validate(output)
        return outputs

    def assert_same_picture(self, got, wanted):
        self.assertGreater(len(set(wanted[:PIXEL_FLOATS])), 50, "the picture is nearly blank")
        # Interpolating a constant may round it.
        pairs = enumerate(zip(got, wanted, strict=True))
        wrong = [(at, a, b) for at, (a, b) in pairs if not math.isclose(a, b, abs_tol=1e-4)]
        self.assertEqual(wrong[:4], [])

    @kit.for_each(PIPELINES)
    def test_draws_the_same(self, name):
        modules = self.modules_of(name)
        outputs = self.linked(modules, "-O", "--validate-after-all")
        self.assert_same_picture(kit.draw(outputs), kit.draw(modules))
        for output in outputs:
            source, text = (FOLDER / output.stem).read_text(), kit.disassemble(output)
            for verb, pattern in re.findall(r"^// (has|lacks): (.*)", source, re.M):
                found = re.search(pattern, text)
                self.assertEqual(bool(found), verb == "has", f"{output.stem} {verb} {pattern}")

    @kit.for_each(SEEDS)
    def test_a_random_pipeline_draws_the_same(self, seed):
        sources = random_pipeline(seed).items()
        modules = [self.compiled(text, name=stage, stage=stage) for stage, text in sources]
        self.assert_same_picture(kit.draw(self.linked(modules)), kit.draw(modules))

    @kit.for_each(PIPELINES)
    def test_neither_order_nor_debug_information_changes_the_code(self, name):
        modules = self.modules_of(name)
        plain = self.linked(modules)
        renamed = [
            module.rename(module.with_name(f"{9 - n}{module.name}"))
            for n, module in enumerate(modules)
        ]
        backwards = self.linked(renamed, name="backwards")
        described = self.linked(self.modules_of(name, "-gVS"), "--strip-debug", name="described")
        for first, second, third in zip(plain, backwards, described, strict=True):
            self.assertEqual(first.read_bytes(), second.read_bytes())
            self.assertEqual(code_of(first), code_of(third))

    @kit.for_each(PIPELINES)
    def test_debug_information_stays_valid(self, name):
        self.linked(self.modules_of(name, "-gVS"))

    @kit.for_each(PIPELINES)
    def test_the_checker_finds_the_chains_the_same(self, name):
        modules = self.modules_of(name)
        result = kit.spvmend("--link-stages", "--check", f"--output-dir={self.scratch}", *modules)
        self.assertIn("checked: 1 same", kit.succeeded(result).stderr)
        outputs = [self.scratch / module.name for module in reversed(modules)]
        self.assertRegex(kit.must(COMPARE, "--link-stages", *modules, *outputs), "^same on")

    @kit.for_each(FAULTS, name=lambda case: f"{case[0]}: {case[1]}")
    def test_the_checker_finds_a_fault_in_a_chain(self, case):
        name, right, wrong = case
        stem, stage = name.split(".")
        modules = self.modules_of(stem)
        faulty = self.compiled((FOLDER / name).read_text().replace(right, wrong), stage=stage)
        others = [module for module in modules if module.stem != name]
        result = kit.run(COMPARE, "--link-stages", *modules, faulty, *others)
        self.assertEqual((result.returncode, result.stdout[:10]), (1, "different:"))

    def test_the_checker_needs_two_whole_pipelines(self):
        fragment, vertex = self.modules_of("basic")
        for modules, said in [
            ([vertex, fragment, vertex], "conflicting-arguments"),
            ([vertex, fragment, vertex, vertex], "two modules for one stage"),
        ]:
            result = kit.run(COMPARE, "--link-stages", *modules)
            self.assertEqual(result.returncode, 2)
            self.assertIn(said, result.stdout + result.stderr)

    def test_raw_dxc_output_is_legalized_and_linked(self):
        modules = [FOLDER.parent / "hlsl" / f"lit.{stage}.spv" for stage in ("vert", "frag")]
        alone = [self.transformed(module, "-O", name=module.stem) for module in modules]
        outputs = self.linked(modules)
        self.assert_same_picture(kit.draw(outputs), kit.draw(alone))
        names = re.findall(r"%out_var_(\w+) = OpVariable", kit.disassemble(outputs[0]))
        self.assertEqual(names, ["COLOUR"])
        self.assertNotIn(" Cos ", kit.disassemble(outputs[0]))

    def test_a_debugger_sees_no_value_that_is_gone(self):
        vertex, fragment = (
            kit.disassemble(module)
            for module in self.linked(self.modules_of("basic", "-gVS"))[::-1]
        )

        def described(text):
            records = re.findall(r"DebugGlobalVariable (?:\S+ ){7}%([a-z]\w*)", text)
            return {name for name in records if not name.startswith("gl_")}

        self.assertEqual(described(vertex), {"position", "a", "b", "colour", "unblended"})
        self.assertEqual(described(fragment), {"colour", "unblended", "result"})
        # Two of its components now come from nowhere.
        name = re.search(r'(%\w+) = OpString "doubled"', fragment)[1]
        variable = re.search(rf"(%\w+) = .* DebugLocalVariable {name} ", fragment)[1]
        for value in re.findall(rf"DebugValue {variable} (%\w+) ", fragment):
            self.assertIn(f"{value} = OpUndef", fragment)

    def test_preserving_the_interface_keeps_declarations(self):
        modules = self.modules_of("basic")
        outputs = self.linked(modules, "--preserve-interface")
        self.assert_same_picture(kit.draw(outputs), kit.draw(modules))
        for module, output in zip(modules, outputs, strict=True):
            before, after = (
                sorted(re.findall(r"%\w+ = OpVariable \S+ (?:In|Out)put", kit.disassemble(each)))
                for each in (module, output)
            )
            self.assertEqual(after, before)
            self.assertNotIn("Cos", kit.disassemble(output))

    def test_any_number_of_rewrites_draws_the_same(self):
        modules = self.modules_of("basic")
        wanted = kit.draw(modules)
        for limit in (0, 20, 40, 60):
            outputs = self.linked(modules, f"--stop-after-rewrites={limit}")
            self.assert_same_picture(kit.draw(outputs), wanted)

    def test_passes_after_the_recipe_see_the_linked_code(self):
        outputs = self.linked(self.modules_of("basic"), "-O", "--canonicalize-ids")
        for output in outputs:
            again = self.transformed(output, "--canonicalize-ids")
            self.assertEqual(kit.instructions(again), kit.instructions(output))
