# The tests and their tools. docs/testing.md explains the targets.

TEST_PREFIX := $(DEPS)/test
TEST_PACKAGES := $(SPIRV_TOOLS_PACKAGE) glslang=16.6 mesa-lavapipe=26.2 check=0.15.2 \
                 libvulkan-loader=1.4.341 libvulkan-headers=1.4.341 json-c=0.18
TEST_TOOLS := $(BUILD)/test/tools-found
TEST_ROOTS := $(TEST_PREFIX) $(VULKAN_SDK)
TEST_CFLAGS := $(foreach root,$(TEST_ROOTS),-isystem $(root)/include)
TEST_LDFLAGS := $(foreach root,$(TEST_ROOTS),-L$(root)/lib -Wl,-rpath,$(root)/lib)
# Debian ships Check only as a static library, whose needs pkg-config knows.
CHECK_LIBS = $(if $(wildcard $(TEST_PREFIX)/include/check.h),-lcheck,$(shell pkg-config --libs check))
TEST_ENVIRONMENT := SPVMEND_BUILD='$(BUILD)' SPVMEND_DEPS='$(DEPS)'

UNIT_SOURCES := $(wildcard test/unit/*_test.c)
UNIT_HELPERS := $(filter-out $(UNIT_SOURCES),$(wildcard test/unit/*.c))
UNIT_PROGRAMS := $(patsubst test/unit/%.c,$(BUILD)/test/%,$(UNIT_SOURCES))
UNIT_OBJECTS := $(call objects_of,$(UNIT_SOURCES) $(UNIT_HELPERS))

$(TEST_TOOLS): scripts/make/test.mk
	@mkdir -p $(@D)
	@scripts/find-test-tools.sh '$(TEST_PREFIX)' $(TEST_PACKAGES)
	@touch $@

# $(call vulkan_program,SOURCES) is a recipe line. It leaves CFLAGS out, because a sanitizer
# would report on the driver.
vulkan_program = $(CC) -std=c11 -O1 $(WARNINGS) $(INCLUDES) $(TEST_CFLAGS) $(1) $(TEST_LDFLAGS) \
                 -lvulkan -o $@

$(BUILD)/test/run-shader: test/tools/run_shader.c | $(TEST_TOOLS) $(GRAMMAR)
	@echo 'CC $<'
	@$(call vulkan_program,-isystem '$(SPIRV_HEADERS_INCLUDE)' $<)

$(UNIT_OBJECTS): INCLUDES += $(TEST_CFLAGS)
$(UNIT_OBJECTS): | $(TEST_TOOLS)

$(UNIT_PROGRAMS): $(BUILD)/test/%: $(BUILD)/obj/test/unit/%.o $(call objects_of,$(UNIT_HELPERS)) \
                                   $(CORE_OBJECTS)
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) $^ $(TEST_LDFLAGS) $(CHECK_LIBS) $(SYSTEM_LIBS) -o $@

.PHONY: test test-tools
test-tools: all $(BUILD)/test/run-shader $(UNIT_PROGRAMS)

# ONLY is a regular expression for the tests' names.
test: test-tools
	@$(TEST_ENVIRONMENT) $(PYTHON) test/run.py '$(value ONLY)'

# These use the names above, so they must be read after them.
include $(wildcard scripts/make/test/*.mk)
