# The demo, and the Vulkan program that runs its shader.

DEMO := $(BUILD)/demo

$(BUILD)/test/demo-vulkan: $(wildcard examples/vulkan/*) | $(TEST_TOOLS)
	@echo 'CC examples/vulkan'
	@$(call vulkan_program,$(filter %.c,$^)) -ljson-c

test-tools: $(BUILD)/test/demo-vulkan

.PHONY: demo demo-vulkan
demo: programs
	@examples/demo/demo.sh '$(BUILD)/spvmend' '$(DEMO)'

demo-vulkan: demo $(BUILD)/test/demo-vulkan
	$(addprefix VK_DRIVER_FILES=,$(wildcard $(TEST_PREFIX)/share/vulkan/icd.d/lvp*)) \
	    '$(BUILD)/test/demo-vulkan' '$(DEMO)/shader.spv' '$(DEMO)/heaps.json'
