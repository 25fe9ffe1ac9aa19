# make test-pprof   compares reports, filters and merges with `go tool pprof`; needs `go` and python3.
#                   PPROF_PROFILES='a.pb.gz b.pb.gz' compares on those profiles instead of ours.

PPROF_PROFILES ?=

.PHONY: test-pprof
test-pprof: $(EXTENSION)
	@PPROF_EXTENSION='$(abspath $(EXTENSION))' SQLITE3='$(SQLITE3)' \
		PPROF_PROFILES='$(PPROF_PROFILES)' python3 tests/pprof/compare.py
