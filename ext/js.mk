# make wasm  builds the module sqlite-pprof/wasm as build/wasm/wasm.mjs
# make npm   packs it, with the binaries of TARGETS, as dist/sqlite-pprof-VERSION.tgz
# make page  writes dist/sqlite-pprof.html
#
# They need Debian and micromamba, and keep Emscripten and what is compiled of others' code in TOOLS.

EMSCRIPTEN := $(abspath $(TOOLS))/emscripten
EMSCRIPTEN_PACKAGES := emscripten=4.0.9 nodejs=26
IN_EMSCRIPTEN := PATH='$(EMSCRIPTEN)/bin':"$$PATH"

# The driver is there for its copy of SQLite's source, which is newer than Debian's.
JS_PACKAGES := better-sqlite3@12.9.0 esbuild@0.25.12
JS_TOOLS := $(abspath $(TOOLS))/js
AMALGAMATION := $(JS_TOOLS)/node_modules/better-sqlite3/deps/sqlite3

WASM_LIBRARIES := $(abspath $(TOOLS))/wasm
WASM_SQLITE_FLAGS := -Os $(addprefix -DSQLITE_,THREADSAFE=0 TEMP_STORE=3 DEFAULT_MEMSTATUS=0 \
	ENABLE_MATH_FUNCTIONS OMIT_DEPRECATED OMIT_LOAD_EXTENSION OMIT_SHARED_CACHE OMIT_UTF16 OMIT_WAL)
WASM_CFLAGS ?= -O2
# Without SIMD, each vector operation becomes sixteen, and a .cpuprofile takes 40% longer.
WASM_TARGET := -msimd128 -fno-PIC
WASM_MAKE = $(IN_EMSCRIPTEN) $(MAKE) -s CC=emcc AR=emar PLATFORM=Emscripten THREADS=no \
	LDFLAGS= LDLIBS= SANITIZE=

.PHONY: wasm npm page emscripten

emscripten:
	@sh .scripts/conda-environment $(EMSCRIPTEN) $(EMSCRIPTEN_PACKAGES)

# Changes when the versions or the flags do.
$(JS_TOOLS)/.ready: export WANTED = $(EMSCRIPTEN_PACKAGES) $(JS_PACKAGES) $(WASM_SQLITE_FLAGS)
$(JS_TOOLS)/.ready: emscripten
	@echo "$$WANTED" | cmp -s - $@ || { mkdir -p $(@D) && $(IN_EMSCRIPTEN) npm install --prefix $(@D) \
		--loglevel=error --no-package-lock --no-audit --no-fund --ignore-scripts $(JS_PACKAGES) \
		&& echo "$$WANTED" > $@; }

$(WASM_LIBRARIES)/sqlite3.o: $(JS_TOOLS)/.ready
	@mkdir -p $(@D)
	@echo "compile sqlite3.c"
	@$(IN_EMSCRIPTEN) emcc $(WASM_SQLITE_FLAGS) -c -o $@ $(AMALGAMATION)/sqlite3.c

WASM_GLUE := build/wasm/memory.o build/wasm/pausing.o

$(WASM_GLUE): build/wasm/%.o: ext/js/wasm/%.c codec/parse/lanes.h $(JS_TOOLS)/.ready ext/js.mk
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(IN_EMSCRIPTEN) emcc -std=c11 $(WARNINGS) $(WASM_CFLAGS) $(WASM_TARGET) -Icodec \
		-isystem $(AMALGAMATION) -c -o $@ $<

# The next two are made by a make that has Emscripten for its compiler, and knows what they depend on.
ifneq ($(PLATFORM),Emscripten)
$(WASM_LIBRARIES)/libbundled.a: $(JS_TOOLS)/.ready $(SOURCES_READY) FORCE
	+@$(WASM_MAKE) BUILD=$(@D) BUNDLE=yes CFLAGS='-O2 $(WASM_TARGET)' CPPFLAGS= \
		SQLITE_HEADERS='$(AMALGAMATION)/sqlite3.h $(AMALGAMATION)/sqlite3ext.h' \
		RUNTIME_NOTICES="$$(echo $(EMSCRIPTEN)/lib/emscripten-*/LICENSE \
			$(EMSCRIPTEN)/lib/emscripten-*/system/lib/libc/musl/COPYRIGHT)" \
		$@ $(@D)/NOTICES.txt $(@D)/include/.ready

build/wasm/libpprof.a: $(WASM_LIBRARIES)/libbundled.a FORCE
	+@$(WASM_MAKE) BUILD=$(@D) WITH='deflate zstd lz4 iberty' CFLAGS='$(WASM_CFLAGS) $(WASM_TARGET)' \
		CPPFLAGS='-isystem $(WASM_LIBRARIES)/include' $@
	@cp $(WASM_LIBRARIES)/NOTICES.txt $(@D)
endif

# Node runs what is made for browsers. The C library is the one that comes compiled, with its
# assertions on; any other takes minutes to build. Memory ends at 2 GiB, so pointers stay positive.
# A higher -O here would call for a newer wasm-opt than comes with this Emscripten.
build/wasm/sqlite.mjs: build/wasm/libpprof.a $(WASM_LIBRARIES)/libbundled.a $(WASM_LIBRARIES)/sqlite3.o \
		$(WASM_GLUE) ext/js/wasm/exports.txt ext/js.mk
	@echo "link $@"
	@$(IN_EMSCRIPTEN) EMCC_LOGGING=0 embuilder build libdlmalloc
	@$(IN_EMSCRIPTEN) emcc -O1 -Wl,--compress-relocations -o $@ $(filter %.a %.o,$^) \
		-nodefaultlibs -lc-debug -ldlmalloc -lcompiler_rt -lstubs-debug -lnoexit \
		-sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=instantiateWasm,stdin \
		-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB \
		-sEXPORTED_FUNCTIONS=@ext/js/wasm/exports.txt \
		-sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,HEAPU32,UTF8ToString

JS_STEP = $(IN_EMSCRIPTEN) NODE_PATH='$(JS_TOOLS)/node_modules' node ext/js/build.mjs $(1) $(VERSION)

wasm: build/wasm/sqlite.mjs
	@$(call JS_STEP,wasm)

page: build/wasm/sqlite.mjs
	@mkdir -p dist && $(call JS_STEP,page) ext/js/page/main.js dist/sqlite-pprof.html
	@echo "wrote dist/sqlite-pprof.html"

npm: wasm binaries
	@$(call JS_STEP,npm) $(TARGETS)
	@$(IN_EMSCRIPTEN) npm pack --loglevel=error --pack-destination dist ./build/npm > /dev/null
	@echo "wrote dist/sqlite-pprof-$(VERSION).tgz"
