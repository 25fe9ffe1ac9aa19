# make binaries  builds dist/TARGET/pprof.{so,dylib,dll} with its NOTICES.txt, and dist/SHA256SUMS
# make wheels    packs each of them as dist/sqlite_pprof-*.whl
#
# TARGETS chooses among those of ext/targets.txt. Both need Debian and micromamba, and keep the
# compiler and the libraries' sources in TOOLS.

TARGET_ROWS := $(shell sed -e '/^[a-z]/!d' -e 's/  */:/g' ext/targets.txt)
ALL_TARGETS := $(foreach row,$(TARGET_ROWS),$(firstword $(subst :, ,$(row))))
target_column = $(word $2,$(subst :, ,$(filter $1:%,$(TARGET_ROWS))))
TARGETS ?= $(ALL_TARGETS)

# SQLite is there for its headers, and LLVM's tools look into the binaries.
CROSS := $(abspath $(TOOLS))/cross
CROSS_PACKAGES := zig=0.15 lld=20 llvm-tools=20 libsqlite python python-build pip pytest setuptools wheel
BINARY_CFLAGS ?= -O2

.PHONY: binaries wheels cross-tools $(ALL_TARGETS:%=binary/%) $(ALL_TARGETS:%=wheel/%)

cross-tools: $(SOURCES_READY)
	@sh .scripts/conda-environment $(CROSS) $(CROSS_PACKAGES)
	@$(MAKE) -s $(CROSS)/zig/LICENSE

$(SOURCES_READY):
	@sh .scripts/debian-sources $(SOURCES) zlib libdeflate libzstd lz4 libiberty
	@touch $@

binaries: $(TARGETS:%=binary/%)
	@cd dist && sha256sum $$(ls -d $(ALL_TARGETS:%=%/pprof.*) 2>/dev/null) > SHA256SUMS
	@echo "wrote dist/SHA256SUMS"
	@find $(SOURCES) -maxdepth 2 -name OUTDATED -exec sed 's/^/WARNING: /' {} + >&2

# Nothing that is meant for this machine's own compiler gets through.
$(ALL_TARGETS:%=binary/%): export ZIG_GLOBAL_CACHE_DIR = $(CROSS)/cache
$(ALL_TARGETS:%=binary/%): export ZIG_LOCAL_CACHE_DIR = $(CROSS)/cache
$(ALL_TARGETS:%=binary/%): binary/%: cross-tools
	@$(MAKE) --no-print-directory dist/$*/NOTICES.txt BUILD=build/$* BUNDLE=yes \
		CC='$(CROSS)/bin/zig cc -target $(call target_column,$*,3)' AR=$(CROSS)/bin/llvm-ar \
		PLATFORM=$(call target_column,$*,2) BREW= \
		LINK_EXTENSION='$$(CROSS_LINK_$$(PLATFORM))' \
		SQLITE_HEADERS='$(CROSS)/include/sqlite3.h $(CROSS)/include/sqlite3ext.h' \
		RUNTIME_NOTICES='$(ZIG_NOTICES_$(call target_column,$*,2))' \
		CFLAGS='$(BINARY_CFLAGS) -g0 -ffunction-sections -fdata-sections' \
		CPPFLAGS= LDFLAGS= LDLIBS= SANITIZE=

ZIG_LINK = $(CC) $(CFLAGS) -shared -s -Wl,--gc-sections $^
CROSS_LINK_Linux = $(ZIG_LINK) -pthread -lm -ldl -Wl,-z,defs -Wl,--version-script=ext/cross/pprof.map
CROSS_LINK_Windows = $(ZIG_LINK) ext/cross/pprof.def
# zig's own linker for macOS exports two symbols of its own, and takes no list.
CROSS_LINK_Darwin = $(CROSS)/bin/ld64.lld -dylib -arch $(BUILD:build/macos-%=%) \
	-platform_version macos 11.0 11.0 -x -dead_strip -exported_symbol _sqlite3_pprof_init \
	-install_name @rpath/pprof.dylib $^ $(CROSS)/lib/zig/libc/darwin/libSystem.tbd ext/cross/libiconv.tbd

# zig links in routines of its own. Its licence stays in the unpacked package.
$(CROSS)/zig/LICENSE:
	@mkdir -p $(@D)
	@cp "$$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
		$(CROSS)/conda-meta/zig_impl*.json)/info/licenses/zig-source/LICENSE" $@
ZIG_NOTICES_Linux := $(CROSS)/zig/LICENSE
ZIG_NOTICES_Windows := $(CROSS)/zig/LICENSE $(CROSS)/lib/zig/libc/mingw/COPYING

dist/%/NOTICES.txt: $(EXTENSION) $(BUILD)/NOTICES.txt
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $^ $(@D)
	@echo "wrote $(@D)/$(<F)"

wheels: binaries $(TARGETS:%=wheel/%)

$(ALL_TARGETS:%=wheel/%): wheel/%: binary/%
	@sh .scripts/wheel $(CROSS)/bin/python $* $(call target_column,$*,4)
