# make test-firefox   records with the commands of docs/formats/firefox.md, and compares with a reader
#                     of its own. Needs perf, samply and python3.

.PHONY: test-firefox
test-firefox: export PPROF_EXTENSION = $(abspath $(EXTENSION))
test-firefox: $(EXTENSION)
	@CC='$(CC)' SQLITE3='$(SQLITE3)' python3 -B tests/recordings/firefox/compare.py
