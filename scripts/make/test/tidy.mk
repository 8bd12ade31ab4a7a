# `make -j2 tidy` runs clang-tidy on every C file, or on those in FILES.

FILES ?= $(shell git ls-files '*.c')
TIDY_FLAGS = -std=c11 $(WARNINGS) $(INCLUDES) $(TEST_CFLAGS) -idirafter '$(SPIRV_TOOLS_PREFIX)/include'

.PHONY: tidy
tidy: $(GRAMMAR) $(TEST_TOOLS)
	@$(MAKE) --no-print-directory --keep-going $(addprefix tidy/,$(FILES))

tidy/%: %
	@clang-tidy --quiet $< -- -fno-caret-diagnostics $(TIDY_FLAGS)
