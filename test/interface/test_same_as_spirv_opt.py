"""An application must see the same interface after spvmend as after spirv-opt."""

from pathlib import Path

import reflection

import corpus
import kit

HERE = Path(__file__).parent
PRESERVE = ["--preserve-bindings", "--preserve-interface", "--preserve-spec-constants"]
OPTIMIZING = [["-O"], *(["-O", option] for option in PRESERVE), ["-O", *PRESERVE]]

# Each of these is run on the shaders in ./shaders, and must change the interface of one.
CHANGING = [
    ["--descriptor-scalar-replacement"],
    ["--descriptor-array-scalar-replacement"],
    ["--descriptor-composite-scalar-replacement"],
    ["--legalize-multidim-array"],
    ["--replace-desc-array-access-using-var-index", "-O", "--descriptor-scalar-replacement"],
    ["--convert-to-sampled-image=0:1 1:4"],
    ["--split-combined-image-sampler"],
    ["--split-combined-image-sampler", "--resolve-binding-conflicts"],
    ["--resolve-binding-conflicts"],
    ["--switch-descriptorset=0:3"],
    ["--struct-packing=Loose:scalar", "--scalar-block-layout"],
    ["--eliminate-dead-input-components"],
    ["--remove-unused-interface-variables"],
    ["--eliminate-dead-members"],
    ["--eliminate-dead-code-aggressive"],
    ["--freeze-spec-const"],
    ["--set-spec-const-default-value=0:7 1:0.25 2:false"],
    ["--modify-maximal-reconvergence=add"],
    ["--upgrade-memory-model"],
    ["--strip-nonsemantic"],
]
KEEPING = [
    ["--convert-to-untyped"],
    ["--flatten-decorations"],
    ["--compact-ids"],
    ["--strip-debug"],
]

# Before SPIR-V 1.4, entry points list only inputs and outputs, which changes what is kept.
ENVIRONMENTS = ["spv1.3", "spv1.6"]

# The shader on which spirv-opt is wrong: it moves bindings by removing members from a struct of
# resources.
DEPARTURES = {"--eliminate-dead-members": "two-entry-points"}


class SameAsSpirvOpt(kit.TestCase):
    def shaders(self) -> list[Path]:
        modules = []
        for source in sorted((HERE / "shaders").iterdir()):
            for env in ENVIRONMENTS if source.suffix != ".spvasm" else ENVIRONMENTS[-1:]:
                output = self.scratch / f"{source.name}.{env}.spv"
                build = kit.assemble if source.suffix == ".spvasm" else kit.compile_glsl
                modules.append(build(source, output, env))
        return modules

    def reference(self, module: Path, flags: list[str]) -> Path | None:
        """What spirv-opt makes of it, unless that fails or is invalid."""
        theirs = self.scratch / "theirs.spv"
        options = [flag for flag in flags if flag in kit.VALIDATOR_OPTIONS]
        failed = kit.run("spirv-opt", *flags, module, "-o", theirs).returncode
        return None if failed or kit.run("spirv-val", *options, theirs).returncode else theirs

    def compare(self, modules: list[Path], flags: list[str]) -> bool:
        """Returns whether any interface changed."""
        compared, changed = False, False
        for module in modules:
            if module.name.partition(".")[0] == DEPARTURES.get(flags[0]):
                continue
            if theirs := self.reference(module, flags):
                ours = self.transformed(module, *flags, env="spv1.6")
                found = reflection.differences(ours, theirs)
                self.assertFalse(found, "\n".join([f"{module.name} {flags}", *found]))
                compared = True
                changed = changed or bool(reflection.differences(ours, module))
        self.assertTrue(compared, "spirv-opt gave nothing to compare with")
        return changed

    @kit.for_each(CHANGING + OPTIMIZING[:-1], " ".join)
    def test_changes_alike(self, flags: list[str]) -> None:
        self.assertTrue(self.compare(self.shaders(), flags), "no shader shows the effect")

    @kit.for_each(KEEPING + OPTIMIZING[-1:], " ".join)
    def test_keeps_alike(self, flags: list[str]) -> None:
        self.compare(self.shaders(), flags)

    @kit.for_each(corpus.cases("renderer"))
    def test_optimizes_the_renderer_alike(self, case: corpus.Case) -> None:
        # Unused variables stay for -O to find, but each entry point lists only its own.
        recipe = [*corpus.LEGAL, *PRESERVE, "--remove-unused-interface-variables", *corpus.TARGET]
        legal = self.transformed(case.path, *recipe, name="legal")
        for flags in (OPTIMIZING[0], OPTIMIZING[-1]):
            self.compare([legal], [*flags, "--scalar-block-layout"])
