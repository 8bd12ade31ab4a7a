# `make bench` compares spvmend with spirv-opt. MODULES replaces the test corpus with other files
# or folders, and CHART names an SVG to write.

$(BUILD)/obj/bench/in_process.o: INCLUDES += -idirafter '$(SPIRV_TOOLS_PREFIX)/include'

$(BUILD)/bench/measure: $(BUILD)/obj/bench/measure.o
	@mkdir -p $(@D)
	@$(CC) $(ALL_LDFLAGS) $^ -o $@

$(BUILD)/bench/in-process: $(BUILD)/obj/bench/in_process.o $(CORE_OBJECTS)
	@mkdir -p $(@D)
	@echo 'LINK $@'
	@$(CXX) $(ALL_LDFLAGS) $^ -L$(dir $(SPIRV_TOOLS_LIBRARY)) -Wl,-rpath,$(dir $(SPIRV_TOOLS_LIBRARY)) \
	    -lSPIRV-Tools-opt -lSPIRV-Tools $(SYSTEM_LIBS) -o $@

.PHONY: bench
bench: programs $(BUILD)/bench/measure $(BUILD)/bench/in-process
	@PATH='$(SPIRV_TOOLS_PREFIX)/bin':"$$PATH" $(PYTHON) bench/compare.py --build='$(BUILD)' \
	    $(addprefix --chart=,$(CHART)) $(MODULES)
