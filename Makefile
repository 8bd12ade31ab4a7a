# A front to CMakeLists.txt, which describes the build: add folders and programs there.
# docs/building.md and docs/testing.md explain the targets and these settings.
BUILD ?= build
OPT ?= -O2
LTO ?= $(if $(filter -O2 -O3,$(OPT)),1,0)
VALIDATOR ?= 1
PYTHON ?= python3
DEPS ?= $(CURDIR)/.deps
PREFIX ?= /usr/local

.DEFAULT_GOAL := all
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Two builds must not run in one folder at once. Each of them still takes the jobs of -j.
ifeq ($(filter tidy/%,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# --- Building -------------------------------------------------------------------------------------

CMAKE = '$(CURDIR)/scripts/cmake.sh' '$(if $(filter /%,$(firstword $(DEPS))),,$(CURDIR)/)$(DEPS)/cmake'
ifeq ($(origin CXX),default)
CXX := c++
endif
export CC CXX

FLAGS_FOR_CMAKE = CFLAGS=$(call quote,$(OPT) $(CPPFLAGS) $(CFLAGS)) \
    CXXFLAGS=$(call quote,$(OPT) $(CPPFLAGS) $(CXXFLAGS)) LDFLAGS=$(call quote,$(LDFLAGS))

# The build type None adds no flags to those.
SETTINGS = -G 'Unix Makefiles' -DCMAKE_TARGET_MESSAGES=OFF -DCMAKE_BUILD_TYPE=None \
    $(if $(findstring mingw,$(shell $(CC) -dumpmachine)),-DCMAKE_SYSTEM_NAME=Windows) \
    -DSPVMEND_VALIDATOR=$(VALIDATOR) -DSPVMEND_LTO=$(LTO) -DSPVMEND_DEPS:PATH='$(DEPS)' \
    -DPython3_EXECUTABLE='$(PYTHON)'

quote = '$(subst ','\'',$(1))'
cached = $$(sed -n 's/^$(1):[A-Z]*=//p' '$(BUILD)/CMakeCache.txt')
build = $(MAKE) -s -C '$(BUILD)'

.PHONY: configured all programs libraries clean

# CMake starts afresh when a setting changes or the tree has moved. The objects stay, and only
# those whose commands differ are compiled again.
configured:
	@wanted=$(call quote,$(CURDIR) $(CC) $(CXX) $(FLAGS_FOR_CMAKE) $(SETTINGS)); \
	if [ "$$wanted" != "$$(cat '$(BUILD)/settings' 2>/dev/null)" ]; then \
	    rm -rf '$(BUILD)/settings' '$(BUILD)/CMakeCache.txt' '$(BUILD)/obj' && \
	    $(FLAGS_FOR_CMAKE) $(CMAKE) -S . -B '$(BUILD)' $(SETTINGS) >/dev/null && \
	    printf '%s\n' "$$wanted" >'$(BUILD)/settings'; \
	fi

all programs libraries: configured
	@+$(build) $@

# A program by its path, such as build/spvmend or build/test/api_test.
$(BUILD)/test/%: tests-configured
	@+$(build) $(@F)
$(BUILD)/lib%: libraries ;
$(BUILD)/%: configured
	@+$(build) $(basename $(@F))

clean:
	rm -rf '$(BUILD)'

# --- Installing and packing -----------------------------------------------------------------------

VERSION = $(shell sed -n 's/.*SPVMEND_VERSION "\(.*\)"/\1/p' include/spvmend.h)
DIST_FILES = $(wildcard .ci .clang-format .clang-tidy .gitattributes .gitignore *.md *.toml LICENSE \
    CMakeLists.txt Makefile bench check cmake compare compat docs driver dxc examples include man \
    packaging passes reduce scripts src test)

.PHONY: install uninstall dist dist-windows
install: all
	DESTDIR='$(DESTDIR)' $(CMAKE) --install '$(BUILD)' --prefix '$(PREFIX)'

uninstall:
	@scripts/uninstall.sh '$(DESTDIR)$(PREFIX)'

dist:
	@mkdir -p '$(BUILD)'
	tar --create --gzip --file='$(BUILD)/spvmend-$(VERSION).tar.gz' --sort=name --owner=0 --group=0 \
	    --exclude=__pycache__ --exclude='.*_cache' --transform='s|^|spvmend-$(VERSION)/|S' \
	    $(DIST_FILES)

WINDOWS_NAME = spvmend-$(VERSION)-windows-x64

dist-windows:
	@rm -rf '$(BUILD)/windows/$(WINDOWS_NAME)'
	@$(MAKE) BUILD='$(BUILD)/windows' CC=x86_64-w64-mingw32-gcc LDFLAGS='$(LDFLAGS) -s' \
	    DESTDIR= PREFIX='$(BUILD)/windows/$(WINDOWS_NAME)' install
	cd '$(BUILD)/windows' && $(CMAKE) -E tar cf '../$(WINDOWS_NAME).zip' --format=zip $(WINDOWS_NAME)

include scripts/development.mk
