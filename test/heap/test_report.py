"""--heap-report, and what holds between runs of --descriptor-heap."""

import json
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

import kit

BUILT = kit.TEST / "corpus" / "built"
REGISTRY = kit.INSTALLED_TOOLS / "share/vulkan/registry/vk.xml"
NO_CORE = {"VK_VERSION_1_0"}
DEFAULT_STRIDE = {"bytes": None, "formula": "max(image, buffer)"}


class Reporting(kit.TestCase):
    def report(self, module: Path, *flags: str) -> dict:
        path = self.scratch / "report.json"
        self.transformed(module, *flags, "--scalar-block-layout", f"--heap-report={path}")
        return json.loads(path.read_bytes().decode("utf-8"))


class Report(Reporting):
    def test_images_and_samplers(self) -> None:
        report = self.report(
            BUILT / "heap/sampler-local.spv", "--descriptor-heap", "--sampler-heap-stride=64"
        )
        strides = {"resource": [DEFAULT_STRIDE], "sampler": [{"bytes": 64, "formula": "64"}]}
        self.assertEqual(report["strides"], strides)
        self.assertEqual((report["version"], report["uses_descriptor_heaps"]), (1, True))
        (entry,) = report["entry_points"]
        self.assertEqual((entry["name"], entry["stage"]), ("main", "GLCompute"))
        self.assertEqual(
            [(item["heap"], item["kind"]) for item in entry["descriptors"]],
            [("resource", "sampled_image"), ("resource", "storage_buffer"), ("sampler", "sampler")],
        )
        self.assertEqual((entry["uses_heap_counters"], report["bindings"]), (False, []))

    def test_the_counter_binding_is_listed_once(self) -> None:
        report = self.report(
            BUILT / "heap/consume-branch.spv", "--descriptor-heap", "--strip-debug"
        )
        (entry,) = report["entry_points"]
        self.assertTrue(entry["uses_heap_counters"])
        self.assertEqual(
            [(b["set"], b["binding"], b["count"], b["heap"]) for b in entry["bindings"]],
            [(0, 1, None, "counter")],
        )

    @kit.for_each(["adjacent", "offset:48", "table:31"])
    def test_counter_model(self, model: str) -> None:
        flags = ["--descriptor-heap", "-O", f"--heap-counters={model}"]
        report = self.report(BUILT / "heap/consume-branch.spv", *flags)
        counters = {
            "model": model.split(":")[0],
            "offset": 48 if model == "offset:48" else None,
            "table_slot": 31 if model == "table:31" else None,
        }
        self.assertEqual(report["counters"], counters)
        self.assertTrue(report["entry_points"][0]["uses_heap_counters"])
        self.assertEqual(report["bindings"], [])

    def test_adjacent_counters_widen_a_shader_that_has_none(self) -> None:
        flags = ["--descriptor-heap", "--heap-counters=adjacent"]
        report = self.report(BUILT / "native/bytes-local.spv", *flags)
        self.assertEqual(report["strides"]["resource"][0]["formula"], "max(image, (2 * buffer))")
        self.assertFalse(report["entry_points"][0]["uses_heap_counters"])

    def test_a_scene_joins_the_maximum(self) -> None:
        report = self.report(BUILT / "heap/scene-return.spv", "--descriptor-heap")
        formulas = [stride["formula"] for stride in report["strides"]["resource"]]
        self.assertEqual(formulas, ["max(image, buffer, acceleration_structure)"])

    def test_heaps_that_stay_emulated(self) -> None:
        report = self.report(BUILT / "heap/sampler-local.spv", "--legalize-hlsl")
        self.assertEqual((report["uses_descriptor_heaps"], report["counters"]), (False, None))
        self.assertEqual({item["heap"] for item in report["bindings"]}, {"resource", "sampler"})

    def test_a_structured_heap_has_no_slots(self) -> None:
        report = self.report(BUILT / "glsl/structured-members.spv")
        self.assertEqual(report["strides"], {"resource": [], "sampler": []})
        self.assertTrue(
            all(item["structured"] for item in report["entry_points"][0]["descriptors"])
        )

    def test_a_descriptor_that_a_callee_loads(self) -> None:
        module = self.assembled(
            """OpCapability Shader
            OpCapability DescriptorHeapEXT
            OpExtension "SPV_EXT_descriptor_heap"
            OpExtension "SPV_KHR_untyped_pointers"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %heap
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %heap BuiltIn SamplerHeapEXT
            OpDecorate %slots ArrayStride 32
            %void = OpTypeVoid
            %uint = OpTypeInt 32 0
            %one = OpConstant %uint 1
            %sampler = OpTypeSampler
            %slots = OpTypeRuntimeArray %sampler
            %pointer = OpTypeUntypedPointerKHR UniformConstant
            %heap = OpUntypedVariableKHR %pointer UniformConstant
            %action = OpTypeFunction %void
            %taker = OpTypeFunction %void %pointer
            %take = OpFunction %void None %taker
            %given = OpFunctionParameter %pointer
            %start = OpLabel
            %loaded = OpLoad %sampler %given
            OpReturn
            OpFunctionEnd
            %main = OpFunction %void None %action
            %entry = OpLabel
            %slot = OpUntypedAccessChainKHR %pointer %slots %heap %one
            %call = OpFunctionCall %void %take %slot
            OpReturn
            OpFunctionEnd"""
        )
        report = self.report(module, "--relax-logical-pointer")
        self.assertEqual(report["strides"]["sampler"], [{"bytes": 32, "formula": "32"}])

    def test_names_may_hold_any_bytes(self) -> None:
        name = b'"\\\n\xc3\xa4\xff\xed\xa0\x80\xc0\xaf\xf0\x9f\x99\x82\xe2\x82'
        module = (BUILT / "heap/sampler-local.spv").read_bytes()
        original = b"SamplerDescriptorHeap"
        module = module.replace(original, name.ljust(len(original), b"x"))
        report = self.report(self.write("odd.spv", module), "--legalize-hlsl")
        wanted = '"\\\n\u00e4' + "\ufffd" * 6 + "\U0001f642" + "\ufffd" * 2 + "xxxx"
        self.assertIn(wanted, [item["name"] for item in report["bindings"]])

    def test_the_report_leaves_the_output_alone(self) -> None:
        module, flags = BUILT / "heap/consume-branch.spv", ["--descriptor-heap", "-O"]
        plain = self.transformed(module, *flags, name="plain")
        self.report(module, *flags)
        self.assertEqual((self.scratch / "out.spv").read_bytes(), plain.read_bytes())


class WhatToEnable(Reporting):
    def needs(self, extensions: str, code: str, *flags: str, stage: str = "comp") -> dict:
        lines = [f"#extension GL_{name} : require" for name in extensions.split()]
        module = self.compiled("\n".join(["#version 460", *lines, code]), stage=stage)
        return self.report(module, *flags)

    def test_what_conversion_adds_and_removes(self) -> None:
        report = self.report(BUILT / "native/bytes-local.spv", "--descriptor-heap", "-O")
        listing = kit.disassemble(self.scratch / "out.spv")
        self.assertEqual(report["capabilities"], sorted(re.findall(r"OpCapability (\w+)", listing)))
        self.assertEqual(report["spirv_version"], "1.6")
        self.assertEqual(
            report["extensions"], ["SPV_EXT_descriptor_heap", "SPV_KHR_untyped_pointers"]
        )
        self.assertEqual(
            [(item["name"], item["core_since"]) for item in report["vulkan_extensions"]],
            [("VK_EXT_descriptor_heap", None), ("VK_KHR_shader_untyped_pointers", None)],
        )
        self.assertEqual(report["vulkan_features"], ["descriptorHeap", "shaderUntypedPointers"])

    def test_atomics_need_the_feature_of_their_memory(self) -> None:
        report = self.needs(
            "EXT_shader_atomic_float EXT_shader_atomic_int64 ARB_gpu_shader_int64",
            "layout(binding = 0) buffer B { float sum; }; shared uint64_t most;"
            "void main() { atomicAdd(sum, 1.0); atomicMax(most, 2ul); }",
        )
        features = ["shaderBufferFloat32AtomicAdd", "shaderInt64", "shaderSharedInt64Atomics"]
        self.assertEqual(report["vulkan_features"], features)
        wanted = {"name": "VK_KHR_shader_atomic_int64", "core_since": "1.2"}
        self.assertIn(wanted, report["vulkan_extensions"])

    def test_a_capability_whose_atomics_are_gone_still_needs_a_feature(self) -> None:
        report = self.needs(
            "EXT_shader_atomic_float",
            "shared float sum; void main() { bool on = false; if (on) atomicAdd(sum, 1.0); }",
            "-O",
        )
        self.assertIn("AtomicFloat32AddEXT", report["capabilities"])
        self.assertEqual(report["vulkan_features"], ["shaderBufferFloat32AtomicAdd"])

    def test_a_stage_and_an_extension_may_need_features(self) -> None:
        report = self.needs(
            "EXT_mesh_shader EXT_maximal_reconvergence",
            "void main() [[maximally_reconverges]] { EmitMeshTasksEXT(1, 1, 1); }",
            stage="task",
        )
        self.assertEqual(report["vulkan_features"], ["shaderMaximalReconvergence", "taskShader"])

    def test_a_function_that_an_instruction_names_is_used(self) -> None:
        report = self.needs(
            "KHR_cooperative_matrix NV_cooperative_matrix2 KHR_memory_scope_semantics",
            """layout(local_size_x = 32) in;
            layout(binding = 0) buffer Tiles { float tiles[]; };
            layout(binding = 1) buffer Biases { float biases[]; };
            float biased(const in uint r, const in uint c, const in float x) { return biases[c]; }
            void main() {
              coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> tile;
              coopMatPerElementNV(tile, tile, biased);
              coopMatStore(tile, tiles, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
            }""",
            "-O",
        )
        self.assertEqual([b["binding"] for b in report["entry_points"][0]["bindings"]], [0, 1])
        self.assertIn("cooperativeMatrixPerElementOperations", report["vulkan_features"])

    @unittest.skipUnless(REGISTRY.exists(), "needs Vulkan's registry")
    def test_the_tables_agree_with_the_registry(self) -> None:
        registry = ElementTree.parse(REGISTRY)
        source = (kit.ROOT / "passes/heap/vulkan_tables.c").read_text()
        members = {name.text for name in registry.iterfind("types/type/member/name")}

        def ways(kind: str, name: str, attribute: str) -> set[str]:
            found = registry.iterfind(f"*/spirv{kind}[@name='{name}']/enable[@{attribute}]")
            return {way.attrib[attribute] for way in found}

        capabilities = re.findall(r'SpvCapability(\w+),\s+"(\w+)"', source)
        extensions = re.findall(r'"(SPV_\w+)",\s+{"(\w+)", (\d)},\s+"?(\w+)', source)
        self.assertGreater(min(len(capabilities), len(extensions)), 100)
        for name, feature in capabilities:
            self.assertIn(feature, ways("capability", name, "feature") or members, name)
        for name, extension, minor, feature in extensions:
            self.assertIn(extension, ways("extension", name, "extension"))
            self.assertEqual(
                ways("extension", name, "version"), {f"VK_VERSION_1_{minor}"} - NO_CORE
            )
            self.assertTrue(feature == "NULL" or feature in members, feature)


class SecondRun(Reporting):
    def converted(self, model: str, *flags: str) -> tuple[Path, dict]:
        module = BUILT / "heap/consume-branch.spv"
        report = self.report(module, "--descriptor-heap", "-O", f"--heap-counters={model}", *flags)
        return (self.scratch / "out.spv").rename(self.scratch / "first.spv"), report

    @kit.for_each(["binding", "adjacent", "offset:48", "table:31"])
    def test_the_report_is_the_same_whatever_the_flags(self, model: str) -> None:
        first, wanted = self.converted(model)
        for flags in ([], ["--descriptor-heap"], ["--descriptor-heap", f"--heap-counters={model}"]):
            self.assertEqual(self.report(first, *flags), wanted, flags)

    @kit.for_each(["binding", "adjacent", "offset:48", "table:31"])
    def test_without_names_it_does_not_guess(self, model: str) -> None:
        first, wanted = self.converted(model, "--strip-debug")
        self.assertEqual(wanted["counters"]["model"], model.split(":")[0])
        report = self.report(first, "--descriptor-heap")
        self.assertEqual(
            (report["entry_points"][0]["uses_heap_counters"], report["counters"]),
            (True, wanted["counters"]) if model == "adjacent" else (None, None),
        )

    @kit.for_each(["adjacent", "offset:31", "table:30"])
    def test_placed_counters_cannot_move(self, model: str) -> None:
        first, _ = self.converted("table:31")
        result = kit.spvmend(f"--heap-counters={model}", first, "-o", "-")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, r"table:31.*\[heap-counters-already-placed\]")

    @kit.for_each(["-O", "--strip-debug"])
    def test_removed_marks_are_not_taken_for_uniformity(self, flag: str) -> None:
        first = self.transformed(BUILT / "heap/texture-divergent.spv", "--descriptor-heap", flag)
        second = self.scratch / "second.spv"
        result = kit.spvmend("--descriptor-heap", "--trust-uniform-indices", first, "-o", second)
        self.assertIn("heap-marks-lost", kit.succeeded(result).stderr)
        self.assertNotRegex(kit.disassemble(second), r"OpDecorate %\w+ Uniform\n")

    def test_adjacent_counters_take_a_new_stride(self) -> None:
        model, stride = "--heap-counters=adjacent", "--resource-heap-stride=256"
        first = self.transformed(BUILT / "heap/consume-branch.spv", "--descriptor-heap", model)
        second = self.transformed(first, stride, name="second")
        wanted = kit.parse_writes((kit.TEST / "corpus/expected/consume.txt").read_text())
        kit.assert_same_writes(kit.execute(second, [model, stride]), wanted)
