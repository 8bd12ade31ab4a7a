# make install, uninstall and dist.

PREFIX ?= /usr/local
ROOT = '$(DESTDIR)$(PREFIX)'
PACKAGE := $(BUILD)/package

# What a client of the static library links besides it, with @LIB@ for the installed lib folder.
INSTALLED_TOOLS := $(if $(TOOLS_COPY),@LIB@/spvmend-tools/$(notdir $(TOOLS_COPY)),$(TOOLS_LIBRARY))
TOOLS_RPATH := -Wl,-rpath,@LIB@/spvmend-tools
STATIC_LIBS := $(strip $(INSTALLED_TOOLS) $(if $(TOOLS_COPY),$(TOOLS_RPATH)) \
                       $(filter -l%,$(TOOLS_LIBS)) $(SYSTEM_LIBS))

# $(call fill,LIB) is a recipe line that fills in a template.
fill = sed -e 's|@VERSION@|$(VERSION)|; s|@MAJOR@|$(MAJOR)|; s|@EXE@|$(EXE)|' \
           -e 's|@SHARED@|$(if $(EXE),bin,lib)/$(notdir $(SHARED_LIBRARY))|' \
           -e 's|@STATIC_LIBS@|$(STATIC_LIBS)|; s|@LIB@|$(1)|g' $< >$@

$(PACKAGE)/spvmend.pc: packaging/spvmend.pc.in FORCE
	@mkdir -p $(@D)
	@$(call fill,$${libdir})

$(PACKAGE)/%.cmake: packaging/%.cmake.in FORCE
	@mkdir -p $(@D)
	@$(call fill,$${spvmend_PREFIX}/lib)

# The list of flags comes from the program, so it cannot go stale.
$(PACKAGE)/spvmend.1: man/spvmend.1 $(BUILD)/spvmend scripts/help-to-man.awk
	@mkdir -p $(@D)
	@$(BUILD)/spvmend --help | awk -f scripts/help-to-man.awk - $< >$@

CMAKE_FILES := $(PACKAGE)/spvmendConfig.cmake $(PACKAGE)/spvmendConfigVersion.cmake \
               packaging/spvmendShaders.cmake
MAN_PAGES := $(if $(EXE),,$(PACKAGE)/spvmend.1 man/spvmend-reduce.1)
COMPLETIONS := share/bash-completion/completions

# $(call put,MODE,FOLDER,FILES) is a recipe line.
put = $(if $(strip $(3)),install -d $(ROOT)/$(2) && install -m $(1) $(3) $(ROOT)/$(2))

.PHONY: install uninstall dist
install: all $(PACKAGE)/spvmend.pc $(CMAKE_FILES) $(MAN_PAGES)
	$(call put,755,bin,$(PROGRAMS))
	$(call put,644,include,include/spvmend.h)
	$(call put,644,lib,$(STATIC_LIBRARY) $(if $(EXE),$(BUILD)/libspvmend.dll.a))
	$(call put,755,$(if $(EXE),bin,lib),$(SHARED_LIBRARY))
	$(if $(SHARED_LINKS),cp -Pf $(SHARED_LINKS) $(ROOT)/lib)
	$(call put,755,lib/spvmend-tools,$(PLUGIN) $(TOOLS_COPY))
	$(call put,644,lib/pkgconfig,$(PACKAGE)/spvmend.pc)
	$(call put,644,lib/cmake/spvmend,$(CMAKE_FILES))
	$(call put,644,share/man/man1,$(MAN_PAGES))
	install -d $(ROOT)/$(COMPLETIONS)
	install -m 644 packaging/completion.bash $(ROOT)/$(COMPLETIONS)/spvmend
	ln -sf spvmend $(ROOT)/$(COMPLETIONS)/spvmend-reduce

uninstall:
	rm -f $(addprefix $(ROOT)/,$(addprefix bin/,$(notdir $(PROGRAMS) $(if $(EXE),$(SHARED_LIBRARY)))) \
	      $(addprefix lib/,$(notdir $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(SHARED_LINKS))) \
	      lib/libspvmend.dll.a lib/pkgconfig/spvmend.pc include/spvmend.h \
	      $(addprefix share/man/man1/,$(notdir $(MAN_PAGES))) \
	      $(COMPLETIONS)/spvmend $(COMPLETIONS)/spvmend-reduce)
	rm -rf $(ROOT)/lib/spvmend-tools $(ROOT)/lib/cmake/spvmend

DIST_FILES := $(wildcard .ci .clang-format .clang-tidy .gitattributes .gitignore *.md *.toml LICENSE \
                         Makefile bench docs driver examples include man packaging passes reduce scripts \
                         src test)

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file=$(BUILD)/spvmend-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --exclude=__pycache__ --exclude='.*_cache' --transform='s|^|spvmend-$(VERSION)/|S' \
	    $(DIST_FILES)
