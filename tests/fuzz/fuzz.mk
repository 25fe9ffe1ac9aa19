# make fuzz         runs each libFuzzer target for FUZZ_SECONDS under ASan and UBSan, and keeps what
#                   it learns in build/fuzz/corpus; needs clang, its runtimes and expat
# make fuzz/ghc     runs one; FUZZ_FLAGS goes to libFuzzer, and may name more folders of seeds
# make fuzz-quick   runs each briefly, from a fixed seed
#
# A finding is saved in build/fuzz/findings. `build/fuzz/tests/fuzz/fuzz_ghc FILE` shows it again.

FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
FUZZ_TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_BUILD := build/fuzz

# A target's seeds are the files in testdata/small and in the folder of its name, unless they are
# listed here. Gzipped ones are used both as they are and inflated.
SEEDS_abc := ark/*.abc
SEEDS_aspt := ark/*.aspt
SEEDS_chrome_trace := small/trace.json
SEEDS_cpuprofile := small/*.cpuprofile v8/*.cpuprofile
SEEDS_heapprofile := small/*.heapprofile v8/*.heapprofile
SEEDS_heaptrack := small/heaptrack.txt heaptrack/*.gz
SEEDS_hermes := small/hermes.json spans/*.cpuprofile
SEEDS_json := ghc/json.prof small/json.prof small/*.cpuprofile
SEEDS_mlpd := mono/*.mlpd small/*.mlpd
SEEDS_mprof := mono/*.mprof
SEEDS_nettrace := small/*.nettrace nettrace/*.gz
SEEDS_pattern := folded/*.folded
SEEDS_perf := small/*.data perf/*.data
SEEDS_perf_script := small/perf-script.txt perf/*.txt
SEEDS_proto := small/*.pb* small/*.folded go-heap-before.pb.gz
SEEDS_sql := small/*.pb small/*.prof small/*.mlpd folded/*.folded rprof/*.out ark/a64-single.aspt
SEEDS_store := store/*.columns
SEEDS_threads := small/*.pb* small/*.folded small/*.cpuprofile folded/*.folded go-heap-before.pb.gz
SEEDS_trace_events := small/spans.json spans/*.gz spans/build/*/*/*.json

# Short inputs run faster, and longer seeds are cut.
FUZZ_LENGTH = $(if $(filter pattern options,$*),256,8192)
FUZZ_RUNS = $(if $(filter sql threads pack store,$*),1000,5000)

PROPERTY_OBJECTS := $(BUILD)/tests/fuzz/properties.o $(BUILD)/tests/fuzz/same.o $(BUILD)/tests/fuzz/storing.o
FUZZERS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/fuzz_%)

$(FUZZERS): %: %.o $(BUILD)/tests/fuzz/target.o $(PROPERTY_OBJECTS) $(BUILD)/libpprof.a
	@$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(ALL_LDFLAGS) -o $@ $^ -lexpat -lsqlite3 $(LIBS)

# Tracing is slow, so it is kept to where it helps to find new inputs: comparisons only in the
# parsers, and nothing in the checks.
ifeq ($(BUILD),$(FUZZ_BUILD))
$(filter-out $(BUILD)/codec/read/% $(BUILD)/codec/parse/% $(BUILD)/codec/base/regex/%,$(CODEC_OBJECTS)): \
	private ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp
$(PROPERTY_OBJECTS): private ALL_CFLAGS += -fno-sanitize=fuzzer-no-link
endif

.PHONY: fuzz fuzz-quick fuzzers
fuzz: $(FUZZ_TARGETS:%=fuzz/%)
fuzz-quick: $(FUZZ_TARGETS:%=fuzz-quick/%)

fuzzers:
	@$(MAKE) -s BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' SANITIZE=address,undefined \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link -DPP_SMALL_TASKS' \
		$(FUZZ_TARGETS:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)

# $(call run_fuzzer,corpus,flags) prints one line, or the end of the log after a finding.
define run_fuzzer
@mkdir -p $1 $(FUZZ_BUILD)/findings
@for seed in $(wildcard $(addprefix testdata/,$(or $(SEEDS_$*),small/* $*/*.*))); do cp $$seed $1; \
	case $$seed in *.gz) gzip -dc $$seed > $1/$$(basename $$seed .gz);; esac; done
@$(FUZZ_BUILD)/tests/fuzz/fuzz_$* -max_len=$(FUZZ_LENGTH) -entropic=0 -timeout=20 -malloc_limit_mb=256 \
	$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) -artifact_prefix=$(FUZZ_BUILD)/findings/$*- \
	$1 $2 2> $1.log || { tail -n 60 $1.log; false; }
@echo "$@: $$(tail -n 1 $1.log)"
endef

fuzz/%: fuzzers
	$(call run_fuzzer,$(FUZZ_BUILD)/corpus/$*,-max_total_time=$(FUZZ_SECONDS) $(FUZZ_FLAGS))

# Comparisons would bring addresses, which vary, into the inputs.
fuzz-quick/%: fuzzers
	@rm -rf $(FUZZ_BUILD)/quick/$*
	$(call run_fuzzer,$(FUZZ_BUILD)/quick/$*,-seed=1 -runs=$(FUZZ_RUNS) -use_cmp=0 -reload=0)
