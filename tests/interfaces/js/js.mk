# make test-wasm  the WebAssembly module, and its rows against the native extension's on all of testdata/,
#                 or of PROFILES=folder
# make test-page  the page and `sqlite-pprof view`, in the BROWSERS of tests/interfaces/browser/browser.mk;
#                 PAGE_TESTS=engines picks one file
# make test-npm   installs the package outside the source tree, and runs the docs' examples with it
# make test-web   all three
# make docs/viewer.png  redraws the picture in the docs

PROFILES ?= testdata
PAGE_TESTS ?= engines views page

.PHONY: test-web test-wasm test-page test-npm lint-wasm
test-web: test-wasm test-page test-npm

lint-wasm: emscripten
	@sh .scripts/debian-packages clang-tidy
	clang-tidy --quiet ext/js/wasm/*.c -- -std=c11 -Icodec $(WARNINGS) -fno-caret-diagnostics \
		-idirafter $(EMSCRIPTEN)/lib/emscripten-*/system/include

# The comparison needs node:sqlite, which the Node that came with Emscripten has.
test-wasm: wasm lint-wasm $(EXTENSION)
	@node --test-reporter=spec tests/interfaces/js/wasm.test.mjs
	@$(EMSCRIPTEN)/bin/node tests/interfaces/js/same_rows.mjs '$(abspath $(EXTENSION))' '$(PROFILES)'

BARE_PAGE := build/wasm/bare_page.html

$(BARE_PAGE): build/wasm/sqlite.mjs FORCE
	@$(call JS_STEP,page) tests/interfaces/js/bare_page.js $@

test-page: page wasm $(BARE_PAGE) $(EXTENSION) node-tools
	@for browser in $(BROWSERS); do for suite in $(PAGE_TESTS); do BROWSER=$$browser NODE_PATH='$(NODE_MODULES)' \
		PPROF_EXTENSION='$(EXTENSION)' PYTHON='$(PYTHON)' SQLITE3='$(SQLITE3)' SCREENSHOTS='$(BUILD)/screenshots' \
		node --test-reporter=spec tests/interfaces/js/$$suite.test.mjs || exit; done; done

docs/viewer.png: $(EXTENSION) node-tools FORCE
	@NODE_PATH='$(NODE_MODULES)' PPROF_EXTENSION='$(EXTENSION)' PYTHON='$(PYTHON)' node tests/interfaces/js/picture.mjs $@
	@convert $@ -strip +dither -colors 256 PNG8:$@

test-npm: npm node-tools $(BETTER_SQLITE3)
	@TSC='$(NODE_MODULES)/.bin/tsc' sh tests/interfaces/drivers/node.sh '$(abspath $(NODE_DRIVER))/node_modules' \
		'$(abspath dist/sqlite-pprof-$(VERSION).tgz)' '$(EMSCRIPTEN)/bin/node'
