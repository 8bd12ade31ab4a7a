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
ifneq ($(filter-out clean dist uninstall,$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/spirv-headers.mk
ifeq ($(VALIDATOR),1)
include $(BUILD)/spirv-tools.mk
endif
endif

# Each is written once, and again if what it names has gone. The prefix is relative where it can
# be, because make cannot take a path with spaces.
find_dependency = scripts/find-dependencies.sh $(1) '$(subst $(CURDIR)/,./,$(DEPS))/$(1)' $(2)
$(BUILD)/spirv-headers.mk: $(if $(wildcard $(SPIRV_HEADERS_INCLUDE)),,FORCE)
	@mkdir -p $(@D)
	@$(call find_dependency,headers,$(SPIRV_HEADERS_PACKAGE)) >$@
$(BUILD)/spirv-tools.mk: $(if $(wildcard $(SPIRV_TOOLS_LIBRARY)),,FORCE)
	@mkdir -p $(@D)
	@$(call find_dependency,tools,$(SPIRV_TOOLS_PACKAGE)) >$@

# --- Compiling ------------------------------------------------------------------------------------

WARNINGS := -Wall -Wextra
INCLUDES := -I. -Iinclude -Isrc -Ipasses -I$(BUILD)/generated -isystem $(BUILD)/generated/khronos
# Folding must round as the shader would, so the compiler may not fuse operations.
CODE_FLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -ffunction-sections -fdata-sections
ALL_CFLAGS = -std=c11 $(OPT) $(WARNINGS) $(CODE_FLAGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
ALL_LDFLAGS = $(OPT) $(CFLAGS) $(LDFLAGS)

MACHINE := $(shell $(CC) -dumpmachine)
EXE := $(if $(findstring mingw,$(MACHINE)),.exe)
SYSTEM_LIBS := $(if $(EXE),-lshell32,-lm -ldl -pthread)

sources_in = $(sort $(wildcard $(1)/*.c $(1)/*/*.c))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

CLI_SOURCES := $(call sources_in,src/cli)
REDUCE_SOURCES := $(call sources_in,reduce)
# Each of these finds SPIRV-Tools in its own way, and a link takes exactly one.
FINDERS := $(call sources_in,src/tools/find)
LIBRARY_FINDER := src/tools/find/$(if $(filter 1,$(VALIDATOR)),linked,absent).c
PROGRAM_FINDER := $(if $(EXE),$(LIBRARY_FINDER),$(LIBRARY_FINDER:linked.c=plugin.c))
COMMON_SOURCES := $(filter-out $(CLI_SOURCES) $(FINDERS), \
                               $(foreach top,src passes driver,$(call sources_in,$(top))))
# All but the two programs: what a unit test or a fuzzer links, with SYSTEM_LIBS.
CORE_SOURCES := $(COMMON_SOURCES) $(PROGRAM_FINDER)
CORE_OBJECTS := $(call objects_of,$(CORE_SOURCES))

GRAMMAR := $(BUILD)/generated/grammar_kinds.h

# The copy of spirv/ keeps the rest of a system's include folder out of a cross build.
$(GRAMMAR): scripts/generate_grammar.py scripts/generate_opcodes.py src/spirv/opcodes.txt $(BUILD)/spirv-headers.mk
	@mkdir -p $(@D)/khronos
	@cp -R '$(SPIRV_HEADERS_INCLUDE)/spirv' $(@D)/khronos/
	@echo 'GENERATE $(@D)'
	@$(PYTHON) $< '$(SPIRV_HEADERS_INCLUDE)' $(@D)

# $(call record,TEXT) is a recipe that touches its target only when TEXT changes.
record = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
         [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(BUILD)/compile-settings: FORCE
	$(call record,$(CC) $(OPT) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS))
$(BUILD)/link-settings: FORCE
	$(call record,$(LDFLAGS) $(CORE_SOURCES) $(CLI_SOURCES) $(REDUCE_SOURCES))

$(BUILD)/obj/%.o: %.c $(BUILD)/compile-settings | $(GRAMMAR)
	@mkdir -p $(@D)
	@echo 'CC $<'
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

# --- SPIRV-Tools ----------------------------------------------------------------------------------

ifeq ($(VALIDATOR),1)
# What the programs and the shared library load at run time, beside them or in an installed lib/.
TOOLS_FOLDER := $(BUILD)/spvmend-tools
PLUGIN := $(if $(EXE),,$(TOOLS_FOLDER)/bridge.so)
BRIDGE_OBJECT := $(BUILD)/obj/src/tools/bridge.o
ALL_CXXFLAGS = -std=c++11 $(OPT) $(WARNINGS) $(CODE_FLAGS) -Isrc \
               $(addprefix -isystem ,$(filter-out /usr/include,$(SPIRV_TOOLS_PREFIX)/include)) $(CPPFLAGS) $(CXXFLAGS)

# A shared SPIRV-Tools from outside the system travels with us, so .deps/ can be deleted.
TOOLS_COPY := $(if $(filter-out /usr/lib% %.a %.lib,$(SPIRV_TOOLS_LIBRARY)), \
                   $(TOOLS_FOLDER)/$(notdir $(SPIRV_TOOLS_LIBRARY)))
TOOLS_LIBRARY := $(or $(strip $(TOOLS_COPY)),$(SPIRV_TOOLS_LIBRARY))
TOOLS_LIBS := $(TOOLS_LIBRARY) -lstdc++

$(TOOLS_COPY): $(SPIRV_TOOLS_LIBRARY)
	@mkdir -p $(@D)
	@rm -f $@ && cp $< $@

$(BRIDGE_OBJECT): src/tools/bridge.cpp src/tools/bridge.h $(BUILD)/compile-settings
	@mkdir -p $(@D)
	@echo 'CXX $<'
	@$(CXX) $(ALL_CXXFLAGS) -c $< -o $@

$(PLUGIN): src/tools/bridge.cpp src/tools/bridge.h $(TOOLS_LIBRARY)
	@mkdir -p $(@D)
	@echo 'CXX $<'
	@$(CXX) $(ALL_CXXFLAGS) -DBRIDGE_IS_PLUGIN -shared $< $(TOOLS_LIBRARY) -Wl,-rpath,'$$ORIGIN' -o $@

# A test program finds the plug-in as the real ones do.
$(BUILD)/test/spvmend-tools: | $(PLUGIN)
	@mkdir -p $(@D)
	@ln -sfn ../spvmend-tools $@
test-tools: $(BUILD)/test/spvmend-tools
endif

# --- Programs -------------------------------------------------------------------------------------

PROGRAMS := $(BUILD)/spvmend$(EXE) $(BUILD)/spvmend-reduce$(EXE)

.PHONY: all programs clean FORCE
all: programs libraries
programs: $(PROGRAMS) $(PLUGIN)

$(BUILD)/spvmend$(EXE): $(call objects_of,$(CLI_SOURCES))
$(BUILD)/spvmend-reduce$(EXE): $(call objects_of,$(REDUCE_SOURCES))
$(PROGRAMS): $(CORE_OBJECTS) $(if $(EXE),$(BRIDGE_OBJECT)) $(BUILD)/link-settings
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) -Wl,--gc-sections $(filter %.o,$^) $(if $(EXE),$(TOOLS_LIBS)) \
	       $(SYSTEM_LIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard scripts/make/*.mk))
