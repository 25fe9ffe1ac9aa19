// The rules of call frame information, in synthetic binaries and recordings.
#include "support/addresses.h"
#include "support/elf_image.h"
#include "support/perf_data.h"

#ifdef PP_WITH_DW

#include <dwarf.h>
#include <elf.h>
#include <unistd.h>

enum { RBP = 6, RSP = 7, RIP = 16 };

// The rules for 16 bytes from `start`. Unless `rules` says otherwise, the canonical frame address
// (CFA) is 8 above the stack pointer, and the return address is just below it.
static elf_section table(const char *name, unsigned start, pp_str rules) {
    bool is_eh = strcmp(name, ".eh_frame") == 0;
    pp_str common = with_length(fields("w%d b1 '' u1 s-8 b%d b%d u%d u8 b%d u1", is_eh ? 0 : -1,
                                       RIP, DW_CFA_def_cfa, RSP, DW_CFA_offset | RIP));
    pp_str own = joined(fields("w%zu q%u q16", is_eh ? common.len + 4 : 0, start), rules);
    return (elf_section){name, .contents = joined(common, with_length(own))};
}

static pp_str cfa_offset(int offset) {
    return fields("b%d u%d", DW_CFA_def_cfa_offset, offset);
}

static pp_str header(void) {
    return piped(event(1, 1, 0, IP | TID | CALLCHAIN | REGS_USER | STACK_USER, .registers = 0x1c0),
                 record(1, 2, "w7 w7 q0x90000 q0x1000 q0 '//anon'"));
}

// Stopped at 0x10100, with the stack pointer at 0x5000. The copy has three return addresses into
// //anon, and then 0x5010.
static pp_str sample_in(const char *program, unsigned file_offset, unsigned rbp) {
    return joined(record(1, 2, "w7 w7 q0x10000 q0x1000 q%u '%s'", file_offset, program),
                  record(9, 2,
                         "q0x10100 w7 w7 q0 q2 q%u q0x5000 q0x10100 "
                         "q32 q0x90011 q0x90021 q0x90031 q0x5010 q32",
                         rbp));
}

// The sample is at the binary's address 0x1100.
static const char *chain_in(pp_str binary, unsigned rbp) {
    static int count; // a name for each, so that no recording is found in the cache
    const char *name = format("app-%d", count++);
    write_file(name, binary);
    return chains_of(joined(header(), sample_in(name, 0, rbp)));
}

static const char *unwinding_warnings(void) {
    return query(
        "SELECT value FROM pprof_meta(:p) WHERE key = 'warning' AND value LIKE 'the callers %'");
}

static const char *chain_by(pp_str rules) {
    return chain_in(elf_of(.sections = {table(".eh_frame", 0x1100, rules)}), 0x90041);
}

static pp_str block(pp_str operations) {
    return joined(fields("u%zu", operations.len), operations);
}

static const char *chain_by_cfa(pp_str operations) {
    return chain_by(joined(fields("b%d", DW_CFA_def_cfa_expression), block(operations)));
}

#define BYTES(...)                                                                                 \
    ((pp_str){(const char *)(uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})})

TEST(expressions_give_the_frame_address) {
    const pp_str sixteen_above[] = {
        BYTES(DW_OP_bregx, RSP, 16),
        BYTES(DW_OP_breg7, 0, DW_OP_const1u, 16, DW_OP_plus),
        BYTES(DW_OP_breg7, 24, DW_OP_const1s, 0xf8, DW_OP_plus),
        BYTES(DW_OP_breg7, 24, DW_OP_lit8, DW_OP_minus),
        BYTES(DW_OP_breg7, 0, DW_OP_lit2, DW_OP_lit8, DW_OP_mul, DW_OP_plus),
        BYTES(DW_OP_breg7, 16, DW_OP_lit1, DW_OP_const1u, 64, DW_OP_shl, DW_OP_plus),
        BYTES(DW_OP_breg7, 16, DW_OP_lit1, DW_OP_drop),
        BYTES(DW_OP_breg7, 24, DW_OP_deref),
    };
    for (size_t i = 0; i < PP_COUNT(sixteen_above); i++)
        assert_string_equal(chain_by_cfa(sixteen_above[i]), "10100 90020");
}

TEST(an_expression_that_cannot_be_evaluated_ends_the_stack) {
    const pp_str expressions[] = {
        BYTES(DW_OP_breg7, 32, DW_OP_deref),            // beyond the copy
        BYTES(DW_OP_bregx, 40, 16),                     // a register that perf does not record
        BYTES(DW_OP_plus, DW_OP_breg7, 16),             // no operands
        BYTES(DW_OP_breg7, 16, DW_OP_skip, 0xfd, 0xff), // a loop
        joined(repeated(BYTES(DW_OP_lit0), 100), BYTES(DW_OP_breg7, 16)), // too long
    };
    for (size_t i = 0; i < PP_COUNT(expressions); i++)
        assert_string_equal(chain_by_cfa(expressions[i]), "10100");
}

static pp_str returns_to(unsigned address) {
    return fields("b%d u%d u5 b%d w%u", DW_CFA_val_expression, RIP, DW_OP_const4u, address);
}

TEST(each_kind_of_rule_gives_the_return_address) {
    assert_string_equal(chain_by(BYTES(DW_CFA_nop)), "10100 90010");
    assert_string_equal(chain_by(BYTES(DW_CFA_register, RIP, RBP)), "10100 90040");
    assert_string_equal(chain_by(returns_to(0x90051)), "10100 90050");
    assert_string_equal(chain_by(BYTES(DW_CFA_expression, RIP, 2, DW_OP_breg7, 16)), "10100 90030");
    assert_string_equal(chain_by(BYTES(DW_CFA_expression, RIP, 3, DW_OP_bregx, 40, 0)), "10100");
    assert_string_equal(chain_by(BYTES(DW_CFA_undefined, RIP)), "10100");
}

TEST(rules_that_go_round_in_circles_end) {
    pp_str to_itself = returns_to(0x10101);
    assert_string_equal(chain_by(joined(cfa_offset(0), to_itself)), "10100 10100");
    // Four words can hold no more calls than this.
    assert_string_equal(chain_by(joined(cfa_offset(1), to_itself)),
                        "10100 10100 10100 10100 10100 10100");
}

TEST(debug_frame_has_the_rules_that_eh_frame_lacks) {
    elf_section debug = table(".debug_frame", 0x1100, cfa_offset(16));
    elf_section here = table(".eh_frame", 0x1100, cfa_offset(24));
    elf_section elsewhere = table(".eh_frame", 0x1200, cfa_offset(24));
    assert_string_equal(chain_in(elf_of(.sections = {debug}), 0), "10100 90020");
    assert_string_equal(chain_in(elf_of(.sections = {debug, elsewhere}), 0), "10100 90020");
    assert_string_equal(chain_in(elf_of(.sections = {debug, here}), 0), "10100 90030");

    pp_str stripped = elf_of(.sections = {link_to("app.dbg", elf_of(.sections = {debug}), false)});
    assert_string_equal(chain_in(stripped, 0), "10100 90020");
    write_file("app.dbg", elf_of(.sections = {debug, elsewhere})); // another build
    assert_string_equal(chain_in(stripped, 0), "10100");
}

TEST(without_rules_the_frame_pointer_leads_on_within_the_copy) {
    pp_str bare = elf_of(.machine = EM_X86_64);
    assert_string_equal(chain_in(bare, 0x5008), "10100 90030");
    assert_string_equal(chain_in(bare, 0x5018), "10100");
    assert_string_equal(chain_in(bare, 0x5020), "10100");
    elf_section damaged = {".debug_frame", PP_STR("short"), .flags = SHF_COMPRESSED};
    assert_string_equal(chain_in(elf_of(.sections = {damaged}), 0x5008), "10100 90030");
    assert_string_equal(chains_of(joined(header(), sample_in("/tmp/perf-99999999.map", 0, 0x5008))),
                        "10100 90030");
}

TEST(a_stub_without_rules_returns_at_once) {
    elf_section stubs = {".plt", repeated(PP_STR("\x90"), 16), .address = 0x1100};
    assert_string_equal(chain_in(elf_of(.sections = {stubs}), 0x5008), "10100 90010 90030");
}

TEST(the_rules_may_be_in_perfs_cache_and_so_may_the_vdsos) {
    pp_str binary = elf_of(.sections = {table(".eh_frame", 0x1100, cfa_offset(16)),
                                        build_id_note("0102030405060708")});
    static const char *const names[][3] = {{"gone", "elf", "10100"},
                                           {"[vdso]", "vdso", "10100 90030"}};
    for (size_t i = 0; i < PP_COUNT(names); i++) {
        pp_str file = joined(joined(header(), sample_in(names[i][0], 0, 0x5008)),
                             record(67, 2, "w0 #0102030405060708 q0 q0 '%s'", names[i][0]));
        const char *place = format("01/02030405060708%024d/%s", 0, names[i][1]);
        install_in_cache(place, binary);
        assert_string_equal(chains_of(file), "10100 90020");
        unlink(format(".debug/.build-id/%s", place));
        assert_string_equal(chains_of(file), names[i][2]);
    }
    assert_string_equal(unwinding_warnings(), "");
}

TEST(an_address_outside_the_code_has_no_caller) {
    write_file("app", elf_of(.machine = EM_X86_64));
    assert_string_equal(chains_of(joined(header(), sample_in("app", 0x1000, 0x5008))), "10100");
}

TEST(a_binary_of_another_machine_is_a_warning) {
    write_file("app", elf_of(.machine = EM_AARCH64));
    pp_str file = joined(header(), sample_in("app", 0, 0x5008));
    assert_string_equal(chains_of(file), "10100");
    assert_string_equal(unwinding_warnings(),
                        "the callers of code in app are missing: it is not for x86-64");
}

TEST(no_more_tables_are_loaded_once_they_pass_max_bytes) {
    elf_section large = table(".eh_frame", 0x1100, cfa_offset(8));
    large.contents = joined(large.contents, repeated(PP_STR("\0"), 600000));
    pp_str binary = elf_of(.sections = {large});
    pp_str file = header();
    for (const char *name = "abc"; *name; name++) {
        write_file(format("%c", *name), binary);
        file = joined(file, sample_in(format("%c", *name), 0, 0));
    }
    const char *too_large = limit_to_a_megabyte("the tables for unwinding");
    assert_string_equal(chains_of(file), "10100 90010\n10100 90010\n10100");
    assert_string_equal(unwinding_warnings(),
                        format("the callers of code in c are missing: %s", too_large));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(expressions_give_the_frame_address),
        SQL_TEST(an_expression_that_cannot_be_evaluated_ends_the_stack),
        SQL_TEST(each_kind_of_rule_gives_the_return_address),
        SQL_TEST(rules_that_go_round_in_circles_end),
        SQL_TEST(debug_frame_has_the_rules_that_eh_frame_lacks),
        SQL_TEST(without_rules_the_frame_pointer_leads_on_within_the_copy),
        SQL_TEST(a_stub_without_rules_returns_at_once),
        SQL_TEST(the_rules_may_be_in_perfs_cache_and_so_may_the_vdsos),
        SQL_TEST(an_address_outside_the_code_has_no_caller),
        SQL_TEST(a_binary_of_another_machine_is_a_warning),
        SQL_TEST(no_more_tables_are_loaded_once_they_pass_max_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
