# Fuzzing needs clang with libFuzzer. The corpus and the findings are kept in $(BUILD)/fuzz.

FUZZ_OPTIONS ?= -max_total_time=1800
SEED ?= 1
ROUNDS ?= 60
SANITIZERS := -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ := $(BUILD)/fuzz
FUZZ_TARGET := $(call objects_of,test/fuzz/target.c test/fuzz/mutator.c) $(CORE_OBJECTS)

$(BUILD)/fuzzer: $(FUZZ_TARGET)
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer $^ $(SYSTEM_LIBS) -o $@

$(BUILD)/sweep: $(call objects_of,test/fuzz/sweep.c) $(FUZZ_TARGET)
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) $^ $(SYSTEM_LIBS) -o $@

.PHONY: fuzzer fuzz fuzz-sweep
fuzzer: $(TEST_TOOLS)
	@$(MAKE) --no-print-directory BUILD='$(FUZZ)' CC=clang OPT=-O1 VALIDATOR=0 \
	    CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp' \
	    '$(FUZZ)/fuzzer' '$(FUZZ)/sweep'
	@$(TEST_ENVIRONMENT) PYTHONPATH=test $(PYTHON) -m fuzz.seeds '$(FUZZ)/seeds'

fuzz: fuzzer
	@mkdir -p '$(FUZZ)/corpus'
	'$(FUZZ)/fuzzer' -max_len=24000 -len_control=0 -timeout=30 -artifact_prefix='$(FUZZ)/' \
	    $(FUZZ_OPTIONS) '$(FUZZ)/corpus' '$(FUZZ)/seeds'

fuzz-sweep: fuzzer
	@'$(FUZZ)/sweep' $(SEED) $(ROUNDS) '$(FUZZ)/crash-sweep' '$(FUZZ)'/seeds/*
