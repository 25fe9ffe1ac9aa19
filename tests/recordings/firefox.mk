# make test-firefox   records with the commands of docs/formats/firefox.md, and compares with a reader
#                     of its own. Needs perf, samply and python3.

.PHONY: test-firefox
test-firefox: $(EXTENSION)
	@CC='$(CC)' $(COMPARE) tests/recordings/firefox/compare.py
