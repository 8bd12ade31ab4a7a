"""--link-stages: its errors, and many pipelines in one batch."""

import json

import kit

MESH = "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
RESULT = "layout(location = 0) out vec4 result;\n"
PLAIN = {
    "vert": """layout(location = 0) in vec4 p; layout(location = 0) out vec4 a;
        layout(location = 1) out vec4 b; void main() { a = sin(p); b = cos(p); gl_Position = p; }""",
    "tesc": "layout(vertices = 3) out; void main() {}",
    "tese": "layout(triangles) in; void main() {}",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out; void main() {}",
    "frag": RESULT + "layout(location = 0) in vec4 a; void main() { result = a; }",
    "task": "void main() { EmitMeshTasksEXT(1, 1, 1); }",
    "mesh": MESH + "void main() {}",
    "comp": "void main() {}",
}
READS_B = RESULT + "layout(location = 1) in vec4 b; void main() { result = b; }"
READS_PAYLOAD = MESH + "taskPayloadSharedEXT uint n; void main() { SetMeshOutputsEXT(n, 0); }"

BAD_SETS = [
    ("vert", "stage-missing", "needs a fragment shader after"),
    ("frag", "stage-missing", "needs a vertex or mesh shader before"),
    ("vert tesc frag", "stage-missing", "needs a tessellation evaluation shader after"),
    ("vert tese frag", "stage-missing", "needs a tessellation control shader before"),
    ("geom frag", "stage-missing", "needs a vertex shader before"),
    ("task frag", "stage-missing", "needs a mesh shader after"),
    ("vert frag frag", "stage-repeated", r"(?s)2\.frag\.spv: .*1\.frag\.spv: note"),
    ("frag " * 7, "stage-repeated", "another of its stage"),
    ("mesh vert frag", "stages-of-two-kinds", "a task or mesh shader"),
    ("vert comp", "not-a-graphics-stage", r"1\.comp\.spv: .*compute"),
]

MISMATCHES = [
    ("layout(location = 2) in vec4 x;", "input-not-written", r"'b' \(float32x4 at location 1\)"),
    ("layout(location = 1) flat in ivec4 x;", "stage-types-differ", r"writes 'b' \(float32x4"),
    ("layout(location = 1) flat in dvec2 x;", "stage-types-differ", "float64x2 at location 1"),
]


class Command(kit.TestCase):
    def stage(self, stage, text=None, *options, name=None):
        extension = "#extension GL_EXT_mesh_shader : require" if stage in ("task", "mesh") else ""
        source = f"#version 460\n{extension}\n{text or PLAIN[stage]}"
        return self.compiled(source, *options, name=name or f"a.{stage}", stage=stage)

    def link(self, *arguments):
        self.folder = self.scratch / "out"
        return kit.spvmend("--link-stages", "--output-dir=out", *arguments, cwd=self.scratch)

    def refusal(self, code, *arguments):
        result = self.link(*arguments)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(f"[{code}]", result.stderr)
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])
        return result.stderr

    @kit.for_each(BAD_SETS, name=lambda case: case[0].strip())
    def test_no_pipeline(self, case):
        stages, code, pattern = case
        modules = [self.stage(s, name=f"{n}.{s}") for n, s in enumerate(stages.split())]
        self.assertRegex(self.refusal(code, *modules), pattern)

    def test_two_entry_points(self):
        both = self.scratch / "both.spv"
        kit.must(
            "spirv-link",
            "--target-env=vulkan1.3",
            self.stage("vert"),
            self.stage("frag"),
            "-o",
            both,
        )
        self.assertIn("both.spv: ", self.refusal("not-one-entry-point", both, self.stage("geom")))

    @kit.for_each(MISMATCHES, name=lambda case: case[0])
    def test_mismatch(self, case):
        declaration, code, pattern = case
        text = f"{RESULT}{declaration}\nvoid main() {{ result = vec4(x.x); }}"
        said = self.refusal(code, self.stage("vert", None, "-g"), self.stage("frag", text, "-g"))
        self.assertRegex(said, r"a\.frag\.frag:5(:\d+)?: error: .*the fragment shader reads 'x'")
        self.assertRegex(said, pattern)
        self.assertIn("a.vert.spv", said)

    def test_an_output_that_is_too_short(self):
        vertex = self.stage(
            "vert", "layout(location = 0) out vec3 a; void main() { a.x = 1; }", "-g"
        )
        said = self.refusal("stage-types-differ", vertex, self.stage("frag"))
        self.assertRegex(said, r"a\.vert\.vert:3(:\d+)?: note: .*'a' \(float32x3 at location 0\)")

    def test_an_output_that_is_only_declared(self):
        vertex = self.stage("vert", "layout(location = 0) out vec4 a; void main() {}")
        self.assertIn(
            "never gives it", self.refusal("input-not-written", vertex, self.stage("frag"))
        )

    def test_per_primitive_data_does_not_feed_an_interpolated_input(self):
        text = (
            MESH + "layout(location = 0) perprimitiveEXT out vec4 a[]; void main() { a[0].x = 1; }"
        )
        said = self.refusal("stage-types-differ", self.stage("mesh", text), self.stage("frag"))
        self.assertIn("per-primitive", said)

    def test_payloads(self):
        mesh, fragment = self.stage("mesh", READS_PAYLOAD), self.stage("frag", "void main() {}")
        self.assertIn("needs a task shader", self.refusal("stage-missing", mesh, fragment))
        self.refusal("input-not-written", self.stage("task"), mesh, fragment)
        text = "taskPayloadSharedEXT float x; void main() { x = 1; EmitMeshTasksEXT(1, 1, 1); }"
        self.refusal("stage-types-differ", self.stage("task", text), mesh, fragment)

    def test_an_unread_input_needs_no_output(self):
        fragment = self.stage("frag", "layout(location = 5) in vec4 x; void main() {}")
        kit.succeeded(self.link(self.stage("vert"), fragment))

    def test_the_last_stage_keeps_its_outputs(self):
        text = """layout(points) in; layout(points, max_vertices = 1) out;
            layout(location = 0) in vec4 a[]; layout(location = 3) out vec4 c;
            void main() { c = exp(a[0]); EmitVertex(); }"""
        kit.succeeded(self.link(self.stage("vert"), self.stage("geom", text)))
        self.assertIn("Exp", kit.disassemble(self.folder / "a.geom.spv"))
        self.assertNotIn("Cos", kit.disassemble(self.folder / "a.vert.spv"))

    def test_a_specialized_length_leaves_the_boundary_alone(self):
        text = f"""layout(constant_id = 0) const int n = 1; layout(location = 0) in vec4 a[n];
            {RESULT} void main() {{ result = a[n - 1]; }}"""
        modules = self.stage("vert"), self.stage("frag", text)
        self.assertIn("[stages-not-linked]", kit.succeeded(self.link(*modules)).stderr)
        self.assertIn("Cos", kit.disassemble(self.folder / "a.vert.spv"))
        flags = ["--freeze-spec-const", "--fold-spec-const-op-composite", "-O"]
        self.assertEqual(kit.succeeded(self.link(*flags, *modules)).stderr, "")
        self.assertNotIn("Cos", kit.disassemble(self.folder / "a.vert.spv"))

    def test_a_bad_input_is_named(self):
        said = self.refusal("not-spirv", self.stage("vert"), self.write("z.spv", "void main() {}"))
        self.assertIn("z.spv: error", said)
        self.refusal("cannot-read", self.stage("vert"), "absent.spv")

    def test_one_output_file_will_not_do(self):
        result = kit.spvmend("--link-stages", self.stage("vert"), "-o", self.scratch / "x.spv")
        self.assertIn("--output-dir", result.stderr)
        self.assertEqual(result.returncode, 1)

    def test_a_list_gives_a_shared_module_an_output_for_each_pipeline(self):
        self.stage("vert"), self.stage("frag"), self.stage("frag", READS_B, name="with blank")
        lines = (
            '\ufeff# two\r\nsecond: "with blank.spv" a.vert.spv\r\n\r\na.vert.spv a.frag.spv\r\n'
        )
        self.write("list", lines)
        kit.succeeded(self.link("@list", "--jobs=2", "--heap-report=report.json"))
        for name, kept, gone in [("a.vert+a.frag", "Sin", "Cos"), ("second", "Cos", "Sin")]:
            text = kit.disassemble(self.folder / name / "a.vert.spv")
            self.assertIn(kept, text)
            self.assertNotIn(gone, text)
        entries = json.loads((self.scratch / "report.json").read_text())["modules"]
        self.assertEqual(len(entries), 4)
        for entry in entries:
            self.assertTrue((self.folder / entry["name"]).exists() and entry["report"])

    def test_a_pipeline_that_fails_does_not_stop_the_rest(self):
        self.stage("vert"), self.stage("frag")
        self.write("list", "broken: a.frag.spv\nwhole: a.vert.spv a.frag.spv\n")
        result = self.link("@list", "--emit-text")
        self.assertEqual(result.returncode, 1)
        self.assertIn("in the pipeline 'broken'", result.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["whole"])
        self.assertIn("OpEntryPoint Fragment", (self.folder / "whole" / "a.frag.spv").read_text())

    @kit.for_each(["name:", "..: a b", "x/y: a b", ": a b", 'a "b', "a -"])
    def test_bad_line(self, line):
        self.write("list", line)
        self.refusal("bad-pipeline-list", "@list")

    def test_two_pipelines_cannot_share_a_name(self):
        self.write("list", "p: a.spv b.spv\np: a.spv c.spv\n")
        self.refusal("output-collision", "@list")

    def test_a_listed_module_is_not_replaced(self):
        (self.scratch / "out" / "p").mkdir(parents=True)
        shared = self.stage("vert").rename(self.scratch / "out" / "p" / "v.spv")
        before = shared.read_bytes()
        self.stage("frag")
        self.write("list", "q: out/p/v.spv a.frag.spv\np: out/p/v.spv a.frag.spv\n")
        self.assertIn("[output-collision]", self.link("@list").stderr)
        self.assertEqual(shared.read_bytes(), before)
