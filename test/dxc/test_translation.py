"""Each option of DXC's has the effect that it has in DXC's own full compile."""

import re

from dxc_kit import DxcCase

import kit

HEAP_WRITES = {(1, 2): 42, (3, 0): 7, (4, 1): 10, (34, 0): 11}


class Translation(DxcCase):
    def test_the_default_is_optimized_for_vulkan_1_0(self):
        text = self.listing("plain", "--check")
        kit.validate(self.output, env="vulkan1.0")
        self.assertNotRegex(text, "OpFunctionCall|OpLoopMerge|%unused|Interlock")
        self.assertEqual(kit.execute(self.output)[0, 0], 27)
        self.assertEqual(self.calls()[0][:6], [*self.shader("plain"), "-fcgl", "-Vd"])

    @kit.for_each(["-O0", "/Od", "-O3 -Od"])
    def test_a_debug_build_keeps_calls_variables_and_bindings(self, option):
        text = self.listing("plain", *option.split())
        for kept in (
            "OpFunctionCall %uint %triple",
            "OpStore %never_read",
            "OpLoopMerge",
            "%unused =",
        ):
            self.assertIn(kept, text)
        self.assertNotRegex(text, "DontInline|Interlock")
        self.assertEqual(kit.execute(self.output)[0, 0], 27)

    def test_the_last_level_wins(self):
        self.assertNotIn("OpFunctionCall", self.listing("plain", "-Od", "-O1"))

    def test_a_pass_list_replaces_the_recipe(self):
        text = self.listing("plain", "-Oconfig=--strip-debug,,--relax-float-ops")
        self.assertNotIn("OpName", text)
        self.assertIn("OpName", self.listing("plain", "-Oconfig=--strip-debug", "-Od"))

    def test_strict_floats(self):
        self.assertNotIn("OpFMul", self.listing("plain"))
        self.assertIn("OpFMul", self.listing("plain", "/Gis"))

    def test_preserved_bindings_and_interface(self):
        self.assertNotRegex(self.listing("arrays"), "%spare|IGNORED")
        self.assertIn("%spare", self.listing("arrays", "-fspv-preserve-bindings"))
        self.assertIn("IGNORED", self.listing("arrays", "-fspv-preserve-interface"))

    @kit.for_each(["-O3", "-O0"])
    def test_flattened_arrays_and_packed_inputs(self, level):
        text = self.listing("arrays", level)
        self.assertEqual(re.findall(r'"(maps.*)"', text), ["maps[0]", "maps[1]"])
        self.assertNotIn("OpTypeArray", text)

    def test_split_variables_have_the_names_and_bindings_that_dxc_gives(self):
        text = self.listing("names")
        self.assertEqual(text.count('"in.var.AT"'), 2)
        bindings = {"grid_2__image": "10", "filters_0_": "0", "filters_1_": "1", "detail": "1"}
        self.assertEqual(dict(re.findall(r"%(\w+) Binding (\d+)", text)), bindings)

    def test_the_layout_decides_what_is_valid(self):
        words = self.shader("layout")
        without = [word for word in words if word != "-fvk-use-dx-layout"]
        self.assert_refused(self.dxc(*without, "-Fo", self.output), "invalid-input")
        for more in ("-fvk-use-dx-layout", "-fvk-use-scalar-layout", "-Vd", "/Vd"):
            kit.succeeded(self.dxc(*without, more, "-Fo", self.output))

    @kit.for_each(["vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "universal1.5"])
    def test_the_environment_decides_what_is_valid(self, name):
        self.listing("plain", f"-fspv-target-env={name}")
        self.output.unlink()
        result = self.dxc(*self.shader("heap"), f"-fspv-target-env={name}", "-Fo", self.output)
        self.assertRegex(result.stderr, r"SPIR-V (binary version )?1\.6")
        self.assertFalse(self.output.exists())

    def test_the_largest_id_is_hexadecimal(self):
        self.listing("plain", "-fspv-max-id", "ff")
        self.output.unlink()
        result = self.dxc(*self.shader("plain"), "-fspv-max-id", "a", "-Fo", self.output)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"\b10\b")

    @kit.for_each(["-O3", "-O0"])
    def test_native_heaps_come_by_our_route(self, level):
        options = ["-fspv-use-descriptor-heap", "-fvk-resource-heap-stride", "128"]
        text = self.listing("heap", level, *options, "--heap-counters", "adjacent")
        self.assertIn("ArrayStride 128", text)
        self.assertEqual("OpFunctionCall %void %put" in text, level == "-O0")
        flags = ["--resource-heap-stride=128", "--heap-counters=adjacent"]
        kit.assert_same_writes(kit.execute(self.output, flags), HEAP_WRITES)
        self.assertNotRegex(" ".join(self.calls()[0][:-1]), "-heap|adjacent|128")

    def test_a_later_option_returns_to_emulated_heaps(self):
        text = self.listing("heap", "-fspv-use-descriptor-heap", "-fspv-use-emulated-heap")
        self.assertNotIn("DescriptorHeapEXT", text)

    def test_a_debug_build_asks_no_more_of_the_device(self):
        optimized = set(re.findall("OpCapability .*", self.listing("heap")))
        self.assertEqual(set(re.findall("OpCapability .*", self.listing("heap", "-Od"))), optimized)

    def test_native_heaps_name_the_environment_that_they_need(self):
        result = self.dxc(*self.shader("plain"), "-fspv-use-descriptor-heap")
        self.assertRegex(result.stderr, "-fspv-target-env=vulkan1.1 .*environment-too-old")

    def test_the_memory_model_is_upgraded_after_legalizing(self):
        text = self.listing("heap", "-fspv-use-vulkan-memory-model", "-fspv-extension=KHR")
        self.assertIn("OpMemoryModel Logical Vulkan", text)
        self.assertEqual(text.count("MakePointerAvailable"), 1)
        self.assertNotIn("-fspv-use-vulkan-memory-model", self.calls()[0])
        self.assertIn("-fspv-extension=SPV_KHR_vulkan_memory_model", self.calls()[0])

    def test_inverted_y_reaches_a_mesh_helper(self):
        self.assertIn("%float_n5", self.listing("mesh"))

    def test_a_value_is_not_taken_for_an_option(self):
        text = self.listing("plain", "-I", "-Od", "-D", "--strip-debug", "-fvk-t-shift", "-P", "-M")
        self.assertIn("OpName", text)
        self.assertNotIn("OpFunctionCall", text)

    def test_a_mistyped_flag_of_ours_stops_before_dxc(self):
        self.assert_refused(self.dxc(*self.shader("plain"), "--strip-debugs"), "unknown-flag")
        self.assertFalse(self.log.exists())


class CombinedSamplers(DxcCase):
    def assert_one_pair_is_combined(self):
        kit.validate(self.output, env="vulkan1.0")
        variables = re.findall(
            r"%(\w+) = OpVariable %_ptr_UniformConstant_(\w+)", kit.disassemble(self.output)
        )
        self.assertEqual([name for name, _ in variables], ["joined", "apart", "apart_sampler"])
        self.assertRegex(variables[0][1], "sampled_image")
        self.assertEqual(variables[1][1], "type_2d_image")

    @kit.for_each(["-O3", "-O0"])
    def test_only_the_marked_pair_is_combined(self, level):
        self.listing("samplers", level, "--strip-nonsemantic")
        self.assert_one_pair_is_combined()
        self.assertEqual(len(self.calls()), 1)

    def test_a_mark_may_come_from_the_preprocessor(self):
        words = self.shader("samplers")
        self.write(
            "samplers.hlsl",
            '#include "marks.h"\nMARK Texture2D other[2], joined : register(t0, space0);\n'
            "Texture2D apart;",
        )
        kit.succeeded(self.dxc(*words, "-Fo", self.output))
        self.assert_one_pair_is_combined()


class Warnings(DxcCase):
    WARNS = "--switch-descriptorset=8:9"

    @kit.for_each(["-WX", "-Werror"])
    def test_they_can_be_errors(self, option):
        result = self.dxc(*self.shader("plain"), self.WARNS, option, "-Fo", self.output)
        self.assert_refused(result, "no-such-set")

    @kit.for_each(["-w", "-no-warnings", "-Wno-no-such-set"])
    def test_they_can_be_silenced(self, option):
        words = [self.WARNS, "-WX", option, "-Wno-conversion", "-Fo", self.output]
        self.assertEqual(kit.succeeded(self.dxc(*self.shader("plain"), *words)).stderr, "")
        self.assertEqual(option in self.calls()[0], option != "-Wno-no-such-set")
        self.assertIn("-Wno-conversion", self.calls()[0])

    def test_they_follow_those_of_dxc_into_its_file(self):
        result = self.dxc(*self.shader("plain"), self.WARNS, "-Fe", "said", "-Fo", self.output)
        self.assertEqual(kit.succeeded(result).stderr, "")
        self.assertRegex((self.scratch / "said").read_text(), r"^a warning of DXC's\n.*no-such-set")
