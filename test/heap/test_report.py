"""--heap-report, and what holds between runs of --descriptor-heap."""

import json
from pathlib import Path

import kit

BUILT = kit.TEST / "corpus" / "built"
DEFAULT_STRIDE = {"bytes": None, "formula": "max(image, buffer)"}


class Report(kit.TestCase):
    def report(self, module: Path, *flags: str) -> dict:
        path = self.scratch / "report.json"
        self.transformed(module, *flags, "--scalar-block-layout", f"--heap-report={path}")
        return json.loads(path.read_bytes().decode("utf-8"))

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


class SecondRun(kit.TestCase):
    def test_removed_marks_are_not_taken_for_uniformity(self) -> None:
        first = self.transformed(BUILT / "heap/texture-divergent.spv", "--descriptor-heap", "-O")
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
