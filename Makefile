# make              builds ./pprof.so; honours CC, CFLAGS, CPPFLAGS and LDFLAGS
# make deps TARGET  installs the packages that are missing, then makes TARGET
# make demo         prints the hot functions of a bundled profile, or of PROFILE=path
# make test         runs the cmocka suites; SANITIZE=address,undefined or =thread adds sanitizers
# make lint         clang-format, clang-tidy and the direction of includes; `make format` applies the first
#
# docs/development.md lists the other targets, which live in the *.mk files included at the end.

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# What is installed decides the flags, so the other goals get a fresh make.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS)
deps:
	@CC='$(CC)' sh .scripts/install-deps
	$(if $(OTHER_GOALS),@$(MAKE) --no-print-directory $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:
else

CFLAGS ?= -O2 -g
comma := ,
hash := \#
BUILD ?= build/$(if $(SANITIZE),$(subst $(comma),-,$(SANITIZE)),default)

# Where the targets that need more than a compiler keep what they fetch.
TOOLS ?= build/tools
SOURCES := $(TOOLS)/sources
SOURCES_READY := $(SOURCES)/.ready

# What the extension is for, and its files in codec/system/.
PLATFORM := $(shell uname -s)
SYSTEM_CALLS := posix
SYSTEM_THREADS := pthreads

ifeq ($(PLATFORM),Windows)
SUFFIX := dll
SHARED := -shared
SYSTEM_CALLS := windows
SYSTEM_THREADS := windows_threads
else ifeq ($(PLATFORM),Darwin)
SUFFIX := dylib
SHARED := -dynamiclib
# Apple's own sqlite3 cannot load extensions; Homebrew's can.
BREW := $(shell brew --prefix 2>/dev/null)
PLATFORM_CPPFLAGS := $(if $(BREW),-I$(BREW)/opt/sqlite/include -I$(BREW)/include)
PLATFORM_LDFLAGS := $(if $(BREW),-L$(BREW)/opt/sqlite/lib -L$(BREW)/lib)
PLATFORM_LIBS := -liconv
SQLITE3 ?= $(if $(BREW),$(BREW)/opt/sqlite/bin/)sqlite3
else
SUFFIX := so
# What comes from a static library is not exported. A sanitizer's runtime may belong to the host,
# which leaves its symbols undefined here.
SHARED := -shared -Wl,--exclude-libs,ALL $(if $(SANITIZE),,-Wl$(comma)-z$(comma)defs)
# Before glibc 2.34, dlopen() is in a library of its own.
PLATFORM_LIBS := $(if $(filter Linux,$(PLATFORM)),-ldl)
SQLITE3 ?= sqlite3
endif

# $(call column,name,n) is from that library's row of the list.
LIBRARY_ROWS := $(shell sed -e '/^[a-z]/!d' -e 's/  */:/g' ext/libraries.txt)
LIBRARIES := $(foreach row,$(LIBRARY_ROWS),$(firstword $(subst :, ,$(row))))
column = $(word $2,$(subst :, ,$(filter $1:%,$(LIBRARY_ROWS))))
LOADED := $(foreach name,$(LIBRARIES),$(if $(filter loaded,$(call column,$(name),4)),$(name)))
LINKED := $(filter-out $(LOADED),$(LIBRARIES))

# $(call can_use,header,symbol,flags) is not empty if a shared library can use that symbol.
can_use = $(shell mkdir -p $(BUILD) && printf '$(hash)include <%s>\nvoid *used = (void *)%s;' $1 $2 \
	| $(CC) -x c - -fPIC $(SHARED) -o $(BUILD)/probe$$$$ $(PLATFORM_CPPFLAGS) $(CPPFLAGS) \
	$(PLATFORM_LDFLAGS) $(LDFLAGS) $3 2>/dev/null && echo yes; rm -f $(BUILD)/probe$$$$)
found = $(if $(call can_use,$(call column,$1,2),$(call column,$1,3),-l$1),$1)

# To load elfutils, all that the build needs is the C library's elf.h, of glibc 2.22 or the like.
LOADABLE = $(if $(call can_use,elf.h,SHF_COMPRESSED),$(LOADED))

# The optional libraries to use. `make WITH=` builds on zlib alone.
ifdef BUNDLE
.DEFAULT_GOAL := all
include ext/cross/libraries.mk
else ifeq ($(origin WITH),undefined)
WITH := $(strip $(foreach name,$(LINKED),$(call found,$(name))) $(LOADABLE))
else ifneq ($(filter-out $(LIBRARIES),$(WITH)),)
$(error WITH may name only these: $(LIBRARIES))
endif

# `make THREADS=no` builds an extension that starts no thread.
SYSTEM := $(SYSTEM_CALLS) $(if $(filter no,$(THREADS)),no_threads,$(SYSTEM_THREADS))
PTHREAD := $(if $(filter pthreads,$(SYSTEM)),-pthread)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
ALL_CPPFLAGS := -Icodec -Iext -Itests -I$(BUILD) -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE \
	$(addprefix -DPP_WITH_,$(shell echo $(WITH) | tr a-z A-Z)) \
	$(if $(filter no_threads,$(SYSTEM)),-DPP_NO_THREADS) $(BUNDLED_CPPFLAGS) $(PLATFORM_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(PTHREAD) $(WARNINGS) $(SANITIZER) $(CFLAGS)
ALL_LDFLAGS = $(PLATFORM_LDFLAGS) $(LDFLAGS)
LIBS = $(or $(BUNDLED),$(strip $(addprefix -l,$(filter $(LINKED),$(WITH)) z))) -lm $(PLATFORM_LIBS) $(LDLIBS)

CODEC_SOURCES := $(filter-out codec/system/%,$(sort $(wildcard codec/*/*.c codec/*/*/*.c))) \
	$(SYSTEM:%=codec/system/%.c)
EXT_SOURCES := $(sort $(wildcard ext/*.c ext/*/*.c))
CODEC_OBJECTS := $(CODEC_SOURCES:%.c=$(BUILD)/%.o)
EXT_OBJECTS := $(EXT_SOURCES:%.c=$(BUILD)/%.o)
EXTENSION := $(BUILD)/pprof.$(SUFFIX)

# A script or style sheet in codec/ becomes the initializer of a char array: #include "write/x.js.inc".
EMBEDDED := $(patsubst codec/%,$(BUILD)/%.inc,$(wildcard codec/*/*/*.js codec/*/*/*.css))

.PHONY: all demo test lint format clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: pprof.$(SUFFIX)

# By rename, so that a process that has the old file loaded keeps running.
pprof.$(SUFFIX): $(EXTENSION) FORCE
	@cmp -s $< $@ || { cp $< $@.new && mv $@.new $@; }

LINK_EXTENSION = $(CC) $(ALL_CFLAGS) $(SHARED) $(ALL_LDFLAGS) $(filter %.o,$^) $(LIBS)
$(EXTENSION): $(CODEC_OBJECTS) $(EXT_OBJECTS) $(BUNDLED)
	@echo "link $@"
	@$(LINK_EXTENSION) -o $@

$(BUILD)/%.o: %.c $(BUILD)/flags $(if $(BUNDLE),$(BUILD)/include/.ready) | $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.inc: codec/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

# Changes when the flags do, so that other flags rebuild everything.
$(BUILD)/flags: export FLAGS = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(LIBS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" > $@

# The path goes through the environment, so that no character in it is special.
PROFILE ?=
demo: export DEMO_PROFILE = $(or $(value PROFILE),testdata/go-cpu.pb.gz)
demo: all
	@$(SQLITE3) -bail -column -header :memory: '.load ./pprof' '.parameter init' \
		"INSERT INTO temp.sqlite_parameters VALUES (':profile', \
		'$$(printf %s "$$DEMO_PROFILE" | sed "s/'/''/g")')" '.read sql/hot_functions.sql'

SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
SUITES := $(patsubst %.c,%,$(sort $(wildcard tests/codec/test_*.c tests/ext/test_*.c)))

$(SUITES:%=$(BUILD)/%): %: %.o $(SUPPORT_OBJECTS) $(CODEC_OBJECTS)
	@$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ -lcmocka -lsqlite3 $(LIBS)

# `make tests/ext/test_top` runs one suite.
.PHONY: $(SUITES)
$(SUITES): %: $(BUILD)/% $(EXTENSION)
	@PPROF_EXTENSION='$(abspath $(EXTENSION))' SQLITE3='$(SQLITE3)' $<

test: $(SUITES)

C_FILES = $(shell find codec ext tests -name '*.[ch]' -not -path '*/node_modules/*' | sort)
# `make test-platforms` and `make test-wasm` have the headers for Windows and WebAssembly, and lint their files.
TIDY = $(addprefix tidy/,$(filter-out codec/system/windows% ext/js/%,$(filter %.c,$(C_FILES))))

lint: $(TIDY)
	sh .scripts/check-includes
	clang-format --dry-run --Werror $(C_FILES)

# The static analyzer gives up on a function after so many states. Its own limit, three times this,
# has linting take longer than any suite.
ANALYZER_STATES ?= 75000

tidy/%: % $(EMBEDDED)
	@echo "clang-tidy $<"
	@clang-tidy --quiet $< -- -std=c11 $(ALL_CPPFLAGS) $(WARNINGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STATES)

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf build dist pprof.so pprof.dylib libpprof.a

include $(wildcard ext/*.mk tests/*/*.mk tests/*/*/*.mk)
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)

endif
