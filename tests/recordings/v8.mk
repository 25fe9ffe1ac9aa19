# make test-v8           records with Node by the commands in docs/formats/v8.md, and compares with
#                        Node's own sums of the files.
# make test-speedscope   does the same with py-spy and pyinstrument; needs Node too, and a python3
#                        that is no wrapper script.

.PHONY: test-v8 test-speedscope
test-v8 test-speedscope: export PPROF_EXTENSION = $(abspath $(EXTENSION))
test-v8 test-speedscope: test-%: $(EXTENSION)
	@SQLITE3='$(SQLITE3)' node tests/recordings/v8/compare.mjs docs/formats/$*.md
