# The Makefile's targets that run something: tests, the demo, the linter, fuzzers and benchmarks.

TEST_ENVIRONMENT := SPVMEND_BUILD='$(BUILD)' SPVMEND_DEPS='$(DEPS)'

.PHONY: tests-configured test-tools test test-modules demo demo-vulkan tidy fuzzer fuzz fuzz-sweep bench
.PHONY: bench-growth

# The tests' packages are large, so they are fetched only when a target needs them.
tests-configured: configured
	@[ "$(call cached,SPVMEND_TESTS)" = ON ] && [ -f '$(BUILD)/tidy-flags' ] || \
	    $(CMAKE) -S . -B '$(BUILD)' -DSPVMEND_TESTS=ON >/dev/null

test-tools: tests-configured
	@+$(build) test-tools

# ONLY is a regular expression for the tests' names.
test: test-tools
	@$(TEST_ENVIRONMENT) $(PYTHON) test/run.py '$(value ONLY)'

DXC ?= dxc
test-modules: tests-configured
	@$(TEST_ENVIRONMENT) $(PYTHON) test/rebuild_modules.py '$(DXC)' '$(value ONLY)'

# --- The demo, and the Vulkan program that runs its shader ----------------------------------------

DEMO := $(BUILD)/demo

demo: programs
	@examples/demo/demo.sh '$(BUILD)/spvmend' '$(DEMO)'

demo-vulkan: demo $(BUILD)/test/demo-vulkan
	$(addprefix VK_DRIVER_FILES=,$(wildcard $(DEPS)/test/share/vulkan/icd.d/lvp*)) \
	    '$(BUILD)/test/demo-vulkan' '$(DEMO)/shader.spv' '$(DEMO)/heaps.json'

# --- clang-tidy, on every source file or on those in FILES ----------------------------------------

FILES ?= $(shell git ls-files '*.c' 'compat/*.cpp')

# A folder of its own, so that linting leaves the settings of the build alone.
tidy:
	@$(MAKE) BUILD='$(BUILD)/tidy' tests-configured '$(BUILD)/tidy/spvmend-grammar'
	@$(MAKE) --keep-going $(addprefix tidy/,$(FILES))

# passes/debug/debug.h would hide a header of GCC's C++ library.
tidy/%.cpp: %.cpp
	@sed -e /-Ipasses/d -e s/=c11/=c++17/ '$(BUILD)/tidy/tidy-flags' | \
	    xargs clang-tidy --quiet $< -- -fno-caret-diagnostics

tidy/%: %
	@xargs clang-tidy --quiet $< -- -fno-caret-diagnostics <'$(BUILD)/tidy/tidy-flags'

# --- Fuzzing, with clang's libFuzzer. The corpus and the findings are kept in $(BUILD)/fuzz -------

FUZZ_OPTIONS ?= -max_total_time=1800
SEED ?= 1
ROUNDS ?= 60
SANITIZERS := -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ := $(BUILD)/fuzz

fuzzer: tests-configured
	@$(MAKE) BUILD='$(FUZZ)' CC=clang OPT=-O1 VALIDATOR=0 \
	    CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp' \
	    '$(FUZZ)/fuzzer' '$(FUZZ)/sweep'
	@$(TEST_ENVIRONMENT) PYTHONPATH=test $(PYTHON) -m fuzz.seeds '$(FUZZ)/seeds'

fuzz: fuzzer
	@mkdir -p '$(FUZZ)/corpus'
	'$(FUZZ)/fuzzer' -max_len=24000 -len_control=0 -timeout=30 -artifact_prefix='$(FUZZ)/' \
	    $(FUZZ_OPTIONS) '$(FUZZ)/corpus' '$(FUZZ)/seeds'

fuzz-sweep: fuzzer
	@'$(FUZZ)/sweep' $(SEED) $(ROUNDS) '$(FUZZ)/crash-sweep' '$(FUZZ)'/seeds/*

# --- Beside spirv-opt. MODULES replaces the test corpus, and CHART names an SVG to write ----------

# RADV names the ICD manifest of Mesa's Radeon driver, and FLAGS are for spvmend's machine code.
# RE_SPIRV names the program of re-spirv, and UBERSHADER a module to specialize beside it.
bench: tests-configured
	@+$(build) bench-tools gpu-compile
	@PATH="$(call cached,SPVMEND_SPIRV_TOOLS)/bin:$$PATH" $(PYTHON) bench/compare.py \
	    --build='$(BUILD)' $(addprefix --chart=,$(CHART)) $(MODULES)
	@PATH="$(call cached,SPVMEND_SPIRV_TOOLS)/bin:$$PATH" $(PYTHON) bench/machine_code.py \
	    --build='$(BUILD)' $(addprefix --driver=,$(RADV)) --flags='$(FLAGS)' $(MODULES)
	@PATH="$(call cached,SPVMEND_SPIRV_TOOLS)/bin:$$PATH" $(PYTHON) bench/variants.py \
	    --build='$(BUILD)' $(addprefix --peer=,$(RE_SPIRV)) $(UBERSHADER)

bench-growth: tests-configured
	@+$(build) bench-tools
	@PATH="$(DEPS)/test/bin:$$PATH" $(PYTHON) bench/growth.py \
	    --build='$(BUILD)' $(AXES)
