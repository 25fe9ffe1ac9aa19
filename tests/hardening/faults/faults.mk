# make test-faults  fails every allocation in turn, and reads every truncation and seeded byte flips
#                   of a small file of each format; needs glibc and expat, and honours SANITIZE. It
#                   also interrupts and kills a store's statements, and fails their disk. There it
#                   tries a share of the many points, or all with EVERY_POINT=1.

FAULT_SUITES := $(patsubst %.c,%,$(sort $(wildcard tests/hardening/faults/test_*.c)))
ALLOCATION_SUITES := $(filter-out %/test_damage,$(FAULT_SUITES))

$(ALLOCATION_SUITES:%=$(BUILD)/%): $(BUILD)/tests/hardening/faults/allocator.o $(BUILD)/tests/hardening/faults/failing.o
$(BUILD)/tests/hardening/faults/test_store: $(BUILD)/tests/hardening/faults/disk.o
$(BUILD)/tests/hardening/faults/test_damage: $(BUILD)/tests/fuzz/properties.o $(BUILD)/tests/fuzz/same.o

$(FAULT_SUITES:%=$(BUILD)/%): %: %.o $(SUPPORT_OBJECTS) $(CODEC_OBJECTS)
	@$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ -lcmocka -lexpat -lsqlite3 $(LIBS)

# One try frees little. With ASan's usual quarantine of 256 MB, most blocks are on fresh pages.
.PHONY: test-faults $(FAULT_SUITES)
$(FAULT_SUITES): %: $(BUILD)/% $(EXTENSION)
	@ASAN_OPTIONS="quarantine_size_mb=16:$$ASAN_OPTIONS" PPROF_EXTENSION='$(abspath $(EXTENSION))' $<

test-faults: $(FAULT_SUITES)
