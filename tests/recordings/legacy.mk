# make test-legacy   records a C and a Go program by the commands in the docs, and compares what is
#                    read with `go tool pprof` and callgrind_annotate; needs `go`, Valgrind, python3,
#                    binutils, and the libraries of gperftools and jemalloc.

.PHONY: test-legacy
test-legacy: $(EXTENSION)
	@$(COMPARE) tests/recordings/legacy/compare.py

# For `make fuzz`.
SEEDS_gperftools := small/gperftools*
SEEDS_jemalloc := small/jemalloc*
SEEDS_go_text := small/go-* legacy/go-*
SEEDS_callgrind := small/callgrind* legacy/callgrind*
