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
CROSS_PACKAGES := zig=0.15 llvm-tools=20 libsqlite python python-build pip pytest setuptools wheel
BINARY_CFLAGS ?= -O2

.PHONY: binaries wheels cross-tools $(ALL_TARGETS:%=binary/%) $(ALL_TARGETS:%=wheel/%)

cross-tools: $(SOURCES_READY)
	@sh .scripts/conda-environment $(CROSS) $(CROSS_PACKAGES)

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
		PLATFORM=$(call target_column,$*,2) SHARED='$$(ZIG_SHARED_$$(PLATFORM))' BREW= \
		SQLITE_HEADERS='$(CROSS)/include/sqlite3.h $(CROSS)/include/sqlite3ext.h' \
		RUNTIME_NOTICES='$$(ZIG_NOTICES_$$(PLATFORM))' \
		CFLAGS='$(BINARY_CFLAGS) -g0 -ffunction-sections -fdata-sections' \
		CPPFLAGS= LDFLAGS= LDLIBS= SANITIZE=

ZIG_SHARED_Linux := -shared -s -Wl,--gc-sections -Wl,-z,defs -Wl,--version-script=ext/cross/pprof.map
ZIG_SHARED_Darwin := -shared -s -Wl,-dead_strip -Wl,-install_name,@rpath/pprof.dylib -Lext/cross
ZIG_SHARED_Windows := -shared -s -Wl,--gc-sections ext/cross/pprof.def
ZIG_NOTICES_Windows := $(CROSS)/lib/zig/libc/mingw/COPYING

dist/%/NOTICES.txt: $(EXTENSION) $(BUILD)/NOTICES.txt
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $^ $(@D)
	@echo "wrote $(@D)/$(<F)"

wheels: binaries $(TARGETS:%=wheel/%)

$(ALL_TARGETS:%=wheel/%): wheel/%: binary/%
	@sh .scripts/wheel $(CROSS)/bin/python $* $(call target_column,$*,4)
