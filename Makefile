# Builds spvmend. docs/building.md explains the targets and these settings.
BUILD ?= build
OPT ?= -O2
VALIDATOR ?= 1
PYTHON ?= python3
DEPS ?= $(CURDIR)/.deps

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules

# --- Dependencies ---------------------------------------------------------------------------------

# These two packages conflict, so each gets a prefix of its own.
SPIRV_HEADERS_PACKAGE := spirv-headers=1.4.350.0
SPIRV_TOOLS_PACKAGE := spirv-tools=2026.4

# $(call conda_install,PREFIX,PACKAGES) is a recipe line.
conda_install = scripts/conda-install.sh '$(1)' $(2)

# They set SPIRV_HEADERS_INCLUDE, and SPIRV_TOOLS_PREFIX and SPIRV_TOOLS_LIBRARY.
$(BUILD)/spirv-headers.mk:
	@mkdir -p $(@D)
	@scripts/find-dependencies.sh headers '$(DEPS)/headers' $(SPIRV_HEADERS_PACKAGE) >$@
$(BUILD)/spirv-tools.mk:
	@mkdir -p $(@D)
	@scripts/find-dependencies.sh tools '$(DEPS)/tools' $(SPIRV_TOOLS_PACKAGE) >$@

ifneq ($(filter-out clean dist uninstall,$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/spirv-headers.mk
ifeq ($(VALIDATOR),1)
include $(BUILD)/spirv-tools.mk
endif
endif

# --- Compiling ------------------------------------------------------------------------------------

WARNINGS := -Wall -Wextra
INCLUDES := -Iinclude -Isrc -Ipasses -I$(BUILD)/generated -isystem $(BUILD)/generated/khronos
# Folding must round as the shader would, so the compiler may not fuse operations.
CODE_FLAGS := -fPIC -fvisibility=hidden -ffp-contract=off
ALL_CFLAGS = -std=c11 $(OPT) $(WARNINGS) $(CODE_FLAGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
ALL_LDFLAGS = $(OPT) $(CFLAGS) $(LDFLAGS)
SYSTEM_LIBS := -lm -ldl -pthread

sources_in = $(sort $(wildcard $(1)/*.c $(1)/*/*.c))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

CLI_SOURCES := $(call sources_in,src/cli)
REDUCE_SOURCES := $(call sources_in,reduce)
# All but the two programs: what a unit test or a fuzzer links, with SYSTEM_LIBS.
CORE_SOURCES := $(filter-out $(CLI_SOURCES),$(call sources_in,src) $(call sources_in,passes))
CORE_OBJECTS := $(call objects_of,$(CORE_SOURCES))

GRAMMAR := $(if $(wildcard scripts/generate_grammar.py),$(BUILD)/generated/grammar_kinds.h)

# The copy of spirv/ keeps the rest of a system's include folder out of a cross build.
$(BUILD)/generated/grammar_kinds.h: scripts/generate_grammar.py $(BUILD)/spirv-headers.mk
	@mkdir -p $(@D)/khronos
	cp -R '$(SPIRV_HEADERS_INCLUDE)/spirv' $(@D)/khronos/
	$(PYTHON) $< '$(SPIRV_HEADERS_INCLUDE)' $(@D)

$(BUILD)/obj/%.o: %.c | $(GRAMMAR)
	@mkdir -p $(@D)
	@echo 'CC $<'
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

# --- Programs -------------------------------------------------------------------------------------

PROGRAMS := $(if $(CLI_SOURCES),$(BUILD)/spvmend) $(if $(REDUCE_SOURCES),$(BUILD)/spvmend-reduce)

.PHONY: all clean
all: $(CORE_OBJECTS) $(PROGRAMS)

$(BUILD)/spvmend: $(call objects_of,$(CLI_SOURCES))
$(BUILD)/spvmend-reduce: $(call objects_of,$(REDUCE_SOURCES))
$(PROGRAMS): $(CORE_OBJECTS)
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) $^ $(SYSTEM_LIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(wildcard scripts/make/*.mk)
