"""Permutations whose results are the same: --manifest, --deduplicate, and validating once."""

import hashlib
import json
import random
import re

import corpus
import kit

SHADER = """#version 460
layout(set = 1, binding = 0) buffer Results {{ uint word[]; }};
void main() {{
    uint {name} = word[{dead}] * 9u;
    word[2] = word[1] * {factor}u + 9u;
}}
"""
MODULE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %left %right
OpExecutionMode %main OriginUpperLeft
OpName %left "left"
OpDecorate %left Location 0
OpDecorate %right Location 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%long = OpTypeVector %uint 2
%pointer = OpTypePointer Output %uint
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%left = OpVariable %pointer Output
%right = OpVariable %pointer Output
%main = OpFunction %void None %function
%start = OpLabel
OpStore %left %one
OpSelectionMerge %end None
OpSwitch %one %end 5 %case
%case = OpLabel
OpStore %right %two
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
"""
CHANGES = {
    "a constant": ("%uint 2\n%left", "%uint 3\n%left"),
    "a case": ("%end 5", "%end 6"),
    "an operand": ("%right %two", "%right %one"),
    "a decoration": ("Location 1", "Location 2"),
    "a decoration's target": (
        "%left Location 0\nOpDecorate %right",
        "%right Location 0\nOpDecorate %left",
    ),
    "a name": ('"left"', '"other"'),
    "an unused type": ("Vector %uint 2", "Vector %uint 3"),
}


def swapped(text, first, second):
    """Swaps the lines that start with these words."""
    lines = text.splitlines()
    a, b = (next(n for n, line in enumerate(lines) if line.startswith(w)) for w in (first, second))
    lines[a], lines[b] = lines[b], lines[a]
    return "\n".join(lines)


def renumbered(module, seed):
    text = kit.disassemble(module, "--raw-id", "--no-header")
    numbers = list(range(1, kit.words_of(module)[3] + 50))
    random.Random(seed).shuffle(numbers)
    return re.sub(
        r'"(?:[^"\\]|\\.)*"|%(\d+)',
        lambda m: f"%{numbers[int(m[1])]}" if m[1] else m[0],
        text,
        flags=re.S,
    )


class Duplicates(kit.TestCase):
    def batch(self, *flags, status=0):
        result = kit.spvmend(
            "in", "--output-dir=out", "--manifest=list.json", *flags, cwd=self.scratch
        )
        self.assertEqual(result.returncode, status, result.stderr)
        self.said = result.stderr
        manifest = json.loads((self.scratch / "list.json").read_text())
        self.assertEqual(manifest["version"], 1)
        for entry in manifest["modules"]:
            if entry["output"]:
                content = (self.scratch / "out" / entry["output"]).read_bytes()
                self.assertEqual(entry["sha256"], hashlib.sha256(content).hexdigest())
                self.assertEqual(entry["size"], len(content))
        return {entry["name"]: entry for entry in manifest["modules"]}

    def outputs(self, *flags, status=0):
        entries = self.batch("--deduplicate", *flags, status=status)
        return {name: entry["output"] for name, entry in entries.items()}

    def written(self):
        return sorted(path.name for path in (self.scratch / "out").iterdir())

    def permutations(self):
        for file, name, dead, factor in ("ax13", "by73", "cx15", "dz85"):
            source = SHADER.format(name=name, dead=dead, factor=factor)
            self.write(f"in/{file}.spv", self.compiled(source).read_bytes())

    def test_each_distinct_result_is_written_once(self):
        self.permutations()
        outputs = self.outputs("-O", "--strip-debug")
        self.assertEqual(list(outputs.values()), ["a.spv", "a.spv", "c.spv", "c.spv"])
        self.assertEqual(self.written(), ["a.spv", "c.spv"])
        for name, output in outputs.items():
            wanted = kit.execute(self.scratch / "in" / name)
            kit.assert_same_writes(kit.execute(self.scratch / "out" / output), wanted)

    @kit.for_each(["--verify", "--compact-ids", "--emit-text", "--check"])
    def test_a_manifest_alone_leaves_every_file(self, flag):
        self.permutations()
        entries = self.batch("-O", "--strip-debug", flag)
        self.assertEqual([entry["output"] for entry in entries.values()], self.written())
        a, b, c, d = (entry["fingerprint"] for entry in entries.values())
        self.assertTrue(a == b != c == d)

    def test_a_plain_batch_validates_each_result_once(self):
        self.permutations()
        flags = ["-O", "--strip-debug", "--time-report", "--jobs=1"]
        said = kit.succeeded(kit.spvmend("in", "--output-dir=out", *flags, cwd=self.scratch)).stderr
        self.assertEqual(len(re.findall(r"^validate ", said, re.M)), 2)
        self.assertEqual(len(self.written()), 4)

    def test_ids_and_the_order_of_declarations_do_not_count(self):
        self.write("in/a.spvasm", MODULE)
        self.write("in/b.spvasm", swapped(MODULE, "%one", "%two"))
        self.write("in/c.spvasm", swapped(MODULE, "OpDecorate %left", "OpDecorate %right"))
        self.write("in/d.spvasm", renumbered(self.assembled(MODULE), 1))
        self.assertEqual(set(self.outputs().values()), {"a.spvasm"})

    def test_anything_else_counts(self):
        self.write("in/original.spvasm", MODULE)
        for name, (old, new) in CHANGES.items():
            self.assertIn(old, MODULE)
            self.write(f"in/{name}.spvasm", MODULE.replace(old, new))
        self.assertEqual(len(set(self.outputs().values())), 1 + len(CHANGES))

    @kit.for_each([32, 64])
    def test_the_cases_of_a_long_switch_are_not_ids(self, width):
        def module(last):
            cases = " ".join(f"{n} %case" for n in [*range(100, 120), last])
            text = MODULE.replace("OpSwitch %one %end 5 %case", f"OpSwitch %pick %end {cases}")
            wide = "%wide = OpTypeInt 64 0\n%pick = OpConstant %wide 1\n"
            picked = wide if width == 64 else "%pick = OpConstant %uint 9\n"
            return "OpCapability Int64" + text.replace("%left = ", picked + "%left = ")

        self.write("in/a.spvasm", module(3))
        self.write("in/b.spvasm", renumbered(self.assembled(module(3)), 1))
        self.write("in/c.spvasm", module(4))
        self.assertEqual(list(self.outputs().values()), ["a.spvasm", "a.spvasm", "c.spvasm"])

    def test_renumbering_real_modules_changes_nothing(self):
        modules = [case.path for case in corpus.cases("renderer", "debug")][::4]
        for number, module in enumerate(modules):
            self.write(f"in/{number}.spvasm", renumbered(module, number))
            self.write(f"in/{number}.spv", renumbered(module, -number - 1))
        # The second renumbers in writing, so the words no longer have the module's ids.
        for flag in ("--verify", "--compact-ids"):
            outputs = self.outputs("--skip-validation", "--before-hlsl-legalization", flag)
            for number in range(len(modules)):
                self.assertEqual(outputs[f"{number}.spvasm"], f"{number}.spv")

    @kit.for_each([("%uint =", "%long"), ("OpName", "OpDecorate %left")], "/".join)
    def test_an_invalid_order_does_not_pass_for_a_valid_one(self, lines):
        self.write("in/a.spvasm", MODULE)
        self.write("in/b.spvasm", swapped(MODULE, *lines))
        outputs = self.outputs("--jobs=1", status=1)
        self.assertEqual(outputs, {"a.spvasm": "a.spvasm", "b.spvasm": None})

    def test_each_copy_of_an_invalid_result_fails(self):
        for name in "ab":
            self.write(f"in/{name}.spvasm", MODULE.replace("%right %two", "%right %left"))
        self.assertEqual(set(self.outputs("--jobs=1", status=1).values()), {None})
        self.assertEqual(self.written(), [])

    def test_the_next_name_serves_if_the_first_cannot_be_written(self):
        for name in "abc":
            self.write(f"in/{name}.spvasm", MODULE)
        (self.scratch / "out/a.spvasm").mkdir(parents=True)
        self.assertEqual(list(self.outputs(status=1).values()), [None, "b.spvasm", "b.spvasm"])
        self.assertIn("1 of 3 modules written, 1 the same as another, 1 failed", self.said)

    def test_a_batch_gives_the_same_files_for_any_number_of_jobs(self):
        module = self.assembled(MODULE)
        for number in range(60):
            # The names' lengths also take SHA-256 through each way to end a block.
            text = renumbered(module, number).replace('"left"', f'"{"name" * (number % 20)}"')
            self.write(f"in/{number:02}.spvasm", text)
        parallel = self.batch("--deduplicate", "--jobs=8")
        self.assertEqual(self.written(), [f"{number:02}.spvasm" for number in range(20)])
        self.assertEqual(self.batch("--deduplicate", "--jobs=1"), parallel)

    def test_linked_pipelines_share_the_stages_that_are_the_same(self):
        vertex = (
            "#version 460\nlayout(location = 0) out float x; void main() { x = gl_VertexIndex; }"
        )
        fragment = (
            "#version 460\nlayout(location = 0) in float x; layout(location = 0) out float y;"
        )
        self.compiled(vertex, name="v", stage="vert")
        for name, factor in (("f", 2), ("g", 3)):
            self.compiled(
                f"{fragment} void main() {{ y = x * {factor}; }}", name=name, stage="frag"
            )
        self.write("pipelines", "one: v.spv f.spv\ntwo: v.spv g.spv\n")
        flags = ["--link-stages", "--deduplicate", "--manifest=-", "--output-dir=out"]
        listed = json.loads(kit.must(kit.SPVMEND, *flags, "@pipelines", cwd=self.scratch))
        self.assertEqual(
            [entry["output"] for entry in listed["modules"]],
            ["one/v.spv", "one/f.spv", "one/v.spv", "two/g.spv"],
        )

    @kit.for_each(
        [
            "--manifest=m.json -o out.spv",
            "--deduplicate -o out.spv",
            "--manifest=a.spvasm --output-dir=out",
            "--manifest=out/a.spvasm --output-dir=out",
            "--manifest=m.json --heap-report=./m.json --output-dir=out",
        ]
    )
    def test_refuses(self, flags):
        module = self.write("a.spvasm", MODULE)
        result = kit.spvmend("a.spvasm", *flags.split(), cwd=self.scratch)
        self.assertIn("[conflicting-arguments]", result.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [module])
        self.assertEqual(module.read_text(), MODULE)
