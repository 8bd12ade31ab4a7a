"""libSPIRV-Tools-opt as a host's code sees it, through host.cpp."""

import os
import re
import unittest

import corpus
import kit

HOST = kit.BUILD / "test" / "compat-host"
LIBRARY = kit.BUILD / "compat" / "libSPIRV-Tools-opt.so"
ORIGINAL = kit.INSTALLED_TOOLS.parent / "compilers" / "lib" / LIBRARY.name
PUBLIC = re.compile(r"spvOptimizer|_ZNK?8spvtools(9Optimizer|\d+Create)")
FACTORY = re.compile(r"_ZN8spvtools\d+Create\w+PassEv")

# What glslang registered until it took up the recipes.
LONG_LIST = """--wrap-opkill --eliminate-dead-branches --merge-return
    --inline-entry-points-exhaustive --eliminate-dead-functions --scalar-replacement=100
    --convert-local-access-chains --eliminate-local-single-block --simplify-instructions
    --eliminate-dead-code-aggressive --vector-dce --merge-blocks --if-conversion --interpolate-fixup
    --redundancy-elimination --eliminate-dead-code-aggressive --cfg-cleanup""".split()

DXC_RUNS = [
    "--upgrade-memory-model",
    "--legalize-hlsl --compact-ids --spread-volatile-semantics",
    "-O --spread-volatile-semantics --compact-ids",
    "--trim-capabilities",
]

UNUSED = """#version 460
layout(constant_id = 5) const int spare = 1;
layout(set = 3, binding = 2) uniform Spare { float x; } block;
layout(location = 7) in float ignored;
void main() { gl_Position = vec4(1); }
"""

VERTEX = """#version 460
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 kept;
layout(location = 1) out vec4 dropped;
layout(location = 2) out Block { vec2 first; vec2 second; } block;
void main() {
    kept = sin(p); dropped = cos(p); block.first = exp(p.xy); block.second = log(p.xy);
    gl_Position = p; gl_PointSize = sqrt(p.x); gl_ClipDistance[0] = tan(p.y);
}
"""

GEOMETRY = """#version 460
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec4 kept[];
layout(location = 1) in vec4 dropped[];
layout(location = 2) in Block { vec2 first; vec2 second; } block[];
void main() {
    gl_Position = kept[0] + block[0].first.xyxy;
    gl_PointSize = gl_in[0].gl_PointSize;
    EmitVertex();
}
"""


def exports(library):
    return {
        line.split()[-1] for line in kit.must("nm", "-D", "--defined-only", library).splitlines()
    }


@unittest.skipUnless(HOST.exists(), "needs the shared libraries of SPIRV-Tools")
class Library(kit.TestCase):
    def host(self, module, *words, program=HOST, **options):
        self.output = self.scratch / "out.spv"
        return kit.run(program, module, self.output, *words, **options)

    def listing(self, module, *words):
        kit.succeeded(self.host(module, *words))
        return kit.disassemble(self.output)

    def refusal(self, module, *words):
        result = self.host(module, *words)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(self.output.read_bytes(), module.read_bytes())
        return result.stdout

    @unittest.skipUnless(ORIGINAL.exists(), "needs conda-forge's library")
    def test_exports_the_public_names_of_the_original(self):
        ours = {name for name in exports(LIBRARY) if "SplitFlagArgs" not in name}
        self.assertEqual(ours, set(filter(PUBLIC.match, exports(ORIGINAL))))
        self.assertIn("soname: [libSPIRV-Tools-opt.so]", kit.must("readelf", "-d", LIBRARY))

    @unittest.skipUnless(ORIGINAL.exists(), "needs conda-forge's library")
    @unittest.skipIf(kit.SANITIZED, "nothing may be preloaded ahead of a sanitizer")
    def test_each_factory_stands_for_the_flag_that_it_does_in_the_original(self):
        module = self.compiled(UNUSED, stage="vert")
        factories = [f"factory={name}" for name in sorted(filter(FACTORY.match, exports(LIBRARY)))]
        original = {**os.environ, "LD_PRELOAD": str(ORIGINAL)}

        def names(*words, **options):
            return re.findall(r"^pass: (.*)", self.host(module, *words, **options).stdout, re.M)

        ours = dict(zip(factories, names(*factories), strict=True))
        flagless = {"null", "place-interlocks", "split-interface-variables"}
        shared = {f: n for f, n in ours.items() if n not in flagless and "trim-stage" not in n}
        self.assertGreater(len(shared), 60)
        # Its own factory and flag for this one give two passes that do the same.
        alias = {"eliminate-local-multi-store": "ssa-rewrite"}
        by_flag = names(*(f"--{name}" for name in shared.values()), env=original)
        by_factory = names(*shared, env=original)
        self.assertEqual([alias.get(n, n) for n in by_factory], [alias.get(n, n) for n in by_flag])

    def test_each_factory_runs(self):
        module = self.compiled(UNUSED, stage="vert")
        for name in filter(FACTORY.match, exports(LIBRARY)):
            with self.subTest(name):
                kit.succeeded(self.host(module, f"factory={name}"))

    @kit.for_each(["class", "c-functions", "static"])
    def test_gives_what_the_command_gives(self, way):
        module = self.compiled(kit.random_shader(4))
        program = HOST.with_name("compat-host-static") if way == "static" else HOST
        words = [way] if way == "c-functions" else []
        kit.succeeded(self.host(module, *words, "-O", program=program))
        command = self.transformed(module, "-O", name="command")
        self.assertEqual(self.output.read_bytes(), command.read_bytes())

    def steps_run(self, *flags):
        module = self.compiled(kit.random_shader(5))
        table = kit.succeeded(self.host(module, "times", *flags)).stdout
        kit.assert_same_writes(kit.execute(self.output), kit.execute(module))
        return re.findall(r"^(-\S+) +(\d+)", table, re.M)

    def test_a_long_list_runs_as_one_recipe(self):
        steps = [
            ("-O", "1"),
            ("--interpolate-fixup", "1"),
            ("--eliminate-dead-code-aggressive", "1"),
        ]
        self.assertEqual(self.steps_run(*LONG_LIST), steps)

    def test_legalizing_stripping_and_optimizing_share_an_engine_run(self):
        steps = self.steps_run("--legalize-hlsl", "--strip-debug", "-O")
        self.assertEqual(steps, [("--strip-debug", "1"), ("--legalize-hlsl", "1")])

    def test_a_list_that_does_not_inline_is_no_recipe(self):
        flags = [flag for flag in LONG_LIST if "inline" not in flag]
        self.assertIn("OpFunctionCall", self.listing(self.compiled(kit.random_shader(5)), *flags))

    def test_a_run_uses_up_its_passes(self):
        first = ["--switch-descriptorset=4:5", "--switch-descriptorset=3:4"]
        text = self.listing(self.compiled(UNUSED, stage="vert"), *first, "run-now", "--strip-debug")
        self.assertIn("DescriptorSet 4", text)
        self.assertNotIn("OpName", text)

    def test_listings_and_times_go_to_their_own_streams(self):
        result = self.host(self.compiled(UNUSED, stage="vert"), "listings", "times", "-O")
        self.assertIn("OpEntryPoint", result.stderr)
        self.assertNotIn("peak KB", result.stderr)
        self.assertIn("peak KB", result.stdout)

    @kit.for_each(
        [("keep-bindings", "Binding 2"), ("keep-constants", "SpecId 5")], name=lambda case: case[0]
    )
    def test_option_keeps(self, case):
        word, kept = case
        module = self.compiled(UNUSED, stage="vert")
        self.assertNotIn(kept, self.listing(module, "-O"))
        self.assertIn(kept, self.listing(module, "-O", word))

    def test_a_recipe_can_keep_the_interface(self):
        module = self.compiled(UNUSED, stage="vert")
        self.assertNotIn("Location 7", self.listing(module, "-O"))
        self.assertIn("Location 7", self.listing(module, "keep-interface"))

    def test_validation_follows_the_hosts_options(self):
        module = self.compiled("""#version 460
            #extension GL_EXT_scalar_block_layout : require
            layout(scalar, binding = 0) buffer B { vec3 a[2]; float b; };
            void main() { b = a[1].x; }""")
        self.assertRegex(self.refusal(module, "-O"), r"(?s)consumer error: .*the validator says")
        kit.succeeded(self.host(module, "-O", "scalar-layout"))
        kit.succeeded(self.host(module, "-O", "no-validation"))
        self.assertIn("1.6", self.refusal(module, "-O", "scalar-layout", "vulkan1.2"))

    def test_local_size_ids_can_be_allowed(self):
        text = kit.disassemble(
            self.compiled("#version 460\nlayout(local_size_x_id = 1) in; void main() {}")
        )
        self.assertIn("LocalSizeId", text)
        module = self.assembled(text, name="older", env="vulkan1.2")
        self.assertIn("LocalSizeId", self.refusal(module, "vulkan1.2"))
        kit.succeeded(self.host(module, "vulkan1.2", "local-size-id"))

    @kit.for_each(
        [
            ("foreign", "foreign-pass"),
            ("id-limit=2", "id-limit-too-low"),
            ("--no-such-pass", "unknown-flag"),
            ("-x", "unknown-flag"),
            ("--emit-text", "unknown-flag"),
            ("--loop-unroll-partial=0", "bad-value"),
            ("dead-outputs", "no-next-stage"),
        ],
        name=lambda case: case[0],
    )
    def test_refuses(self, case):
        word, code = case
        module = self.compiled("#version 460\nvoid main() {}")
        self.assertRegex(self.refusal(module, word, "-O"), rf"consumer error: .*\[{code}\]")

    def test_warnings_reach_the_consumer(self):
        module = self.compiled(UNUSED, stage="vert")
        result = kit.succeeded(self.host(module, "--set-spec-const-default-value=9:1"))
        self.assertRegex(result.stdout, r"consumer warning: .*\[no-such-constant\]")

    def test_defaults_from_bit_patterns(self):
        module = self.compiled("""#version 460
            layout(constant_id = 1) const float f = 0;
            layout(constant_id = 2) const int i = 0;
            layout(constant_id = 3) const bool b = false;
            layout(constant_id = 4) const double d = 0;
            void main() {}""")
        text = self.listing(module, "spec-bits")
        for wanted in ("%float 2.5", "%int -3", "%b = OpSpecConstantTrue", "%double 1.5"):
            self.assertIn(wanted, text)

    def test_images_and_samplers_combine(self):
        source = """#version 460
            layout(binding = 4) uniform texture2D image;
            layout(binding = 4) uniform sampler filtering;
            layout(location = 0) out vec4 colour;
            void main() { colour = texture(sampler2D(image, filtering), vec2(0)); }"""
        text = self.listing(self.compiled(source, stage="frag"), "combine=4", "-O")
        self.assertNotIn("OpSampledImage", text)

    def test_live_inputs_of_one_stage_prune_the_stage_before(self):
        geometry = self.compiled(GEOMETRY, stage="geom")
        found = kit.succeeded(self.host(geometry, "live-inputs")).stdout
        self.assertIn("locations: 0 2\nbuilt-ins: 1\n", found)
        self.assertEqual(self.output.read_bytes(), geometry.read_bytes())
        self.assertIn("OpTypeStruct %v2float\n", self.listing(geometry, "dead-input-components"))

        vertex = self.compiled(VERTEX, stage="vert")
        text = self.listing(vertex, "dead-outputs", "location=0", "location=2", "built-in=1")
        self.assertEqual(re.findall(r"OpExtInst \S+ \S+ (\w+)", text), ["Sin", "Exp", "Sqrt"])
        self.assertNotIn("%dropped", text)
        self.assertIn("OpTypeStruct %v2float\n", text)
        self.assertEqual(text.count("OpStore"), 4)

    @kit.for_each(["image_atomic-inout", "counter-out", "constants-local"])
    def test_dxcs_sequence_of_runs(self, name):
        """Under -fspv-use-vulkan-memory-model its first run comes before legalization."""
        case = corpus.case(f"heap/{name}")
        module = case.path
        for flags in DXC_RUNS:
            kit.succeeded(self.host(module, "no-validation", *flags.split()))
            module = self.output.rename(self.scratch / "next.spv")
        self.assertIn("OpMemoryModel Logical Vulkan", kit.disassemble(module))
        kit.validate(module, corpus.TARGET)
        kit.assert_same_writes(kit.execute(module), case.writes())
