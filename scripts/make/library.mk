# libspvmend, static and shared. Both offer only what include/spvmend.h declares.

VERSION := $(shell sed -n 's/.*SPVMEND_VERSION "\(.*\)"/\1/p' include/spvmend.h)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
EXPORTS := $(shell grep '^SPVMEND_API' include/spvmend.h | grep -o 'spvmend_[a-z_]*[^a-z_ ]' \
                   | sed 's/.$$//')
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

LIBRARY_OBJECTS := $(call objects_of,$(filter-out src/console/%,$(COMMON_SOURCES)) \
                                     $(LIBRARY_FINDER)) $(BRIDGE_OBJECT)
STATIC_LIBRARY := $(BUILD)/libspvmend.a

ifdef EXE
SHARED_LIBRARY := $(BUILD)/libspvmend-$(MAJOR).dll
SHARED_FLAGS := $(BUILD)/exports.def -Wl,--out-implib,$(BUILD)/libspvmend.dll.a
$(SHARED_LIBRARY): $(BUILD)/exports.def
else
SONAME := libspvmend.so.$(MAJOR)
SHARED_LIBRARY := $(BUILD)/libspvmend.so.$(VERSION)
SHARED_LINKS := $(BUILD)/$(SONAME) $(BUILD)/libspvmend.so
SHARED_FLAGS := -Wl,-soname,$(SONAME),--version-script,packaging/exports.map \
                $(if $(TOOLS_COPY),-Xlinker -rpath -Xlinker '$$ORIGIN/spvmend-tools')
# Drops the system calls that only the programs use, and dissolves the C++ file's section groups,
# which could otherwise be merged with a client's after their symbols are hidden.
MERGE_FLAGS := -Wl,--gc-sections,--force-group-allocation $(addprefix -u ,$(EXPORTS))
endif

.PHONY: libraries
libraries: $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(SHARED_LINKS)

# One merged object, so that the names that our files share can be made local.
$(STATIC_LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/link-settings
	@echo 'LINK $@'
	@$(CC) -r -nostdlib $(MERGE_FLAGS) $(LIBRARY_OBJECTS) -o $(BUILD)/obj/spvmend.o
	@$(OBJCOPY) $(addprefix --keep-global-symbol=,$(EXPORTS)) $(BUILD)/obj/spvmend.o
	@rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/spvmend.o

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) $(TOOLS_LIBRARY) $(BUILD)/link-settings
	@echo 'LINK $@'
	@$(CC) $(ALL_LDFLAGS) -shared -Wl,--gc-sections $(SHARED_FLAGS) $(LIBRARY_OBJECTS) \
	       $(TOOLS_LIBS) $(SYSTEM_LIBS) -o $@

$(SHARED_LINKS): $(SHARED_LIBRARY)
	@ln -sf $(<F) $@

$(BUILD)/exports.def: include/spvmend.h
	@printf '%s\n' EXPORTS $(EXPORTS) >$@
