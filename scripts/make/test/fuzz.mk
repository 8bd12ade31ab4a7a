# `make fuzz` needs clang with libFuzzer. It keeps its corpus and findings in $(BUILD)/fuzz.

FUZZ_OPTIONS ?= -max_total_time=1800
SANITIZERS := -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ := $(BUILD)/fuzz

$(BUILD)/fuzzer: $(call objects_of,$(wildcard test/fuzz/*.c)) $(CORE_OBJECTS)
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer $^ $(SYSTEM_LIBS) -o $@

.PHONY: fuzzer fuzz
fuzzer:
	@$(MAKE) --no-print-directory BUILD='$(FUZZ)' CC=clang OPT=-O1 VALIDATOR=0 \
	    CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp' \
	    '$(FUZZ)/fuzzer'

fuzz: fuzzer $(TEST_TOOLS)
	@mkdir -p '$(FUZZ)/corpus'
	@$(TEST_ENVIRONMENT) PYTHONPATH=test $(PYTHON) -m fuzz.seeds '$(FUZZ)/seeds'
	'$(FUZZ)/fuzzer' -max_len=24000 -len_control=0 -timeout=30 -artifact_prefix='$(FUZZ)/' \
	    $(FUZZ_OPTIONS) '$(FUZZ)/corpus' '$(FUZZ)/seeds'
