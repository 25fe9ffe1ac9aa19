# make test-browser          tries the flame graph in headless Chromium; needs `node` (20 or later)
#                            and `chromium`, or CHROMIUM=path. Screenshots go to $(BUILD)/screenshots.
# make docs/flamegraph.svg   redraws the picture in the docs, which `make test` keeps current.

.PHONY: test-browser
test-browser: $(EXTENSION)
	@PPROF_EXTENSION='$(abspath $(EXTENSION))' SQLITE3='$(SQLITE3)' \
		SCREENSHOTS='$(BUILD)/screenshots' node tests/browser/flamegraph.test.mjs

docs/flamegraph.svg: $(EXTENSION) FORCE
	@$(SQLITE3) -bail :memory: '.load $(EXTENSION)' \
		"SELECT writefile('$@', pprof_flamegraph('testdata/go-cpu.pb.gz')) || ' bytes in $@'"
