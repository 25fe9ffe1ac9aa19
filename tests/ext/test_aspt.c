// ArkCompiler's traces and bytecode. Every trace is synthetic. The .abc files in testdata come from
// the real assembler, and the expected names and lines from ArkCompiler's own bytecode library.
#include <sys/stat.h>
#include <zlib.h>

#include "support/binary.h"

#define SINGLE "testdata/ark/a64-single.aspt"
#define SHOP "testdata/ark/shop.abc"
#define FRAMES                                                                                     \
    "SELECT name, f.filename, start_line, line FROM pprof_locations('%s') AS l "                   \
    "JOIN pprof_functions(l.profile) AS f USING (function_id) ORDER BY location_id"

enum { SHOP_CHECKSUM = 0x2d93dda0, HANDLE = 0x7000 };

// These make records of layout B with 4-byte words.

static pp_str module(int handle, uint32_t checksum, const char *path) {
    return fields("w-1 w%d w%u w%zu <%s>", handle, checksum, strlen(path), path);
}

static pp_str hit(int handle, int id, int pc) {
    return fields("w1 w1 w1 w%d w%d w%d", id, handle, pc);
}

static uint32_t checksum_of(pp_str abc) {
    return (uint32_t)adler32(1, (const Bytef *)abc.at + 12, (uInt)abc.len - 12);
}

// Writes a trace to a new file, and gives its name.
static const char *saved(pp_str trace) {
    static int count;
    const char *path = format("%d.aspt", count++);
    write_file(path, trace);
    return path;
}

static const char *frames_of(pp_str trace) {
    return query(format(FRAMES, saved(trace)));
}

static const char *warnings_of(const char *path) {
    return query(format("SELECT value FROM pprof_meta('%s') WHERE key = 'warning'", path));
}

TEST(reads_a_trace_with_the_bytecode_beside_it) {
    assert_rows("SELECT stack, sum(value) FROM pprof_samples('" SINGLE "') GROUP BY 1",
                "Lshop/ETSGLOBAL::main|1\n"
                "Lshop/ETSGLOBAL::main;Lshop/Cart::checkout;Lshop/Cart::total|3\n"
                "Lshop/ETSGLOBAL::main;Lshop/Cart::checkout;Lstd/core/StringBuilder::append|1\n"
                "Lshop/ETSGLOBAL::main;Lshop/Pricing::tax|1");
    assert_rows("SELECT labels, count(*) FROM pprof_samples('" SINGLE "') GROUP BY 1",
                "{\"thread_id\":4101,\"thread_status\":\"running\"}|6");
    assert_rows("SELECT * FROM pprof_meta('" SINGLE "')", "version|1.0\nformat|aspt");
    assert_rows("SELECT type, unit, is_default FROM pprof_sample_types('" SINGLE "')",
                "samples|count|1");
}

// A module of shop.abc comes after a sample of Cart::total at pc 14, under a bridge.
static pp_str trace_in(char word, size_t frame_words) {
    size_t size = word == 'q' ? 8 : 4;
    pp_buffer out = pp_buffer_in(test_pool());
    for (int status = 0; status < 3; status++) {
        put_fields(&out, "w%d w%d %c2", 5 + status, status, word);
        for (int i = 0; i < 2; i++) {
            pp_str frame = fields("%c%d %c%d w14 q-1 q-1 q-1", word, i ? 291 : 1, word, i ? -8 : 1);
            pp_put(&out, pp_slice(frame, 0, frame_words * size));
        }
    }
    put_fields(&out, "%c0xffffffff %c-8 w%d %c21 <" SHOP ">", word, word, SHOP_CHECKSUM, word);
    return pp_contents(&out);
}

TEST(bytecode_that_turns_up_later_is_noticed) {
    const char *path =
        saved(joined(module(HANDLE, SHOP_CHECKSUM, "shop.abc"), hit(HANDLE, 600, 14)));
    assert_non_null(strstr(warnings_of(path), "no names from shop.abc"));
    write_file("shop.abc", read_file(SHOP));
    assert_string_equal(warnings_of(path), "");
}

TEST(reads_all_six_layouts) {
    for (size_t i = 0; i < 6; i++) {
        size_t frame_words = (size_t[]){2, 3, 5}[i % 3];
        assert_samples(
            trace_in(i < 3 ? 'q' : 'w', frame_words),
            "Lshop/"
            "Cart::total;System_Frame|[1]|{\"thread_id\":5,\"thread_status\":\"undeclared\"}\n"
            "Lshop/Cart::total;System_Frame|[1]|{\"thread_id\":6,\"thread_status\":\"running\"}\n"
            "Lshop/Cart::total;System_Frame|[1]|{\"thread_id\":7,\"thread_status\":\"suspended\"}");
        assert_rows("SELECT line, mapping_id, address FROM pprof_locations(:p)",
                    frame_words == 2 ? "0|NULL|0\n0|1|291" : "0|NULL|0\n70|1|291");
    }
}

TEST(the_line_is_that_of_the_pc) {
    pp_str trace = module(HANDLE, SHOP_CHECKSUM, SHOP);
    const int hits[][2] = {{291, 0},  {251, 13},  {291, 51}, {271, 4},
                           {291, 52}, {291, 999}, {535, 0}};
    for (size_t i = 0; i < PP_COUNT(hits); i++)
        trace = joined(trace, hit(HANDLE, hits[i][0], hits[i][1]));
    assert_string_equal(frames_of(trace),
                        "Lshop/Cart::total|shop.pa|67|67\nLshop/Cart::add|shop.pa|42|44\n"
                        "Lshop/Cart::total|shop.pa|67|80\nLshop/Cart::add|shop.pa|57|59\n"
                        "Lshop/Cart::total|shop.pa|67|95\nLshop/Cart::total|shop.pa|67|101\n"
                        "Lshop/Pricing::roundNative|shop.pa|0|0");
}

TEST(names_become_utf8) {
    pp_str trace = module(HANDLE, 0x7889a352, "testdata/ark/plugin.abc");
    for (int id = 319; id <= 399; id += 20)
        trace = joined(trace, hit(HANDLE, id, 2));
    assert_string_equal(
        frames_of(trace),
        "Lplugin/Report::合計|plugin.pa|39|40\nLplugin/Report::größe|plugin.pa|24|25\n"
        "Lplugin/Report::pair🚀|plugin.pa|62|63\nLplugin/Report::render|plugin.pa|10|11\n"
        "Lplugin/Report::smile😀|plugin.pa|50|51");
}

TEST(every_handle_has_its_own_rows) {
    pp_str modules = joined(joined(module(HANDLE, 0xabc, "/a/x.abc"), module(HANDLE, 1, "again")),
                            joined(module(0x8000, 0xabc, "/a/x.abc"), module(0x9000, 2, "unused")));
    pp_str hits = joined(joined(hit(HANDLE, 60, 0), hit(HANDLE, 60, 2)),
                         joined(hit(0x8000, 60, 0), hit(0xa000, 61, 0)));
    assert_meta(joined(modules, hits), "warning", "no names from /a/x.abc: no such file");
    assert_rows("SELECT mapping_id, memory_start, memory_limit, file_offset, filename, build_id "
                "FROM pprof_mappings(:p)",
                "1|0|0|0|/a/x.abc|00000abc\n2|0|0|0|/a/x.abc|00000abc\n3|0|0|0|unused|00000002");
    assert_rows("SELECT location_id, function_id, mapping_id, address FROM pprof_locations(:p)",
                "1|1|1|60\n2|1|1|60\n3|2|2|60\n4|3|NULL|61");
    assert_rows("SELECT name FROM pprof_functions(:p) WHERE name = system_name",
                "x.abc::__unknown_60\nx.abc::__unknown_60\n__unknown_module::61");
}

TEST(external_frames_have_no_module) {
    bind_blob(":p", fields("w1 w1 q1 q-1 q2 q0 q0 q0"));
    assert_rows("SELECT name, mapping FROM pprof_frames(:p)",
                "__unknown_module::18446744073709551615|");
}

TEST(says_why_bytecode_is_not_used) {
    assert_string_equal(
        warnings_of("testdata/ark/c32-missing-abc.aspt"),
        "no names from /data/app/demo/gone.abc: beside the trace: no such file; "
        "at that path: no such file\n"
        "no names from /data/app/demo/shop.abc: beside the trace: its checksum is 2d93dda0, "
        "not 1c9e44d3; at that path: no such file");
    pp_str shop = read_file(SHOP);
    write_file("short", pp_slice(shop, 0, 59));
    write_file("zip", patched(shop, 0, PP_STR("PK")));
    write_file("newer", patched(shop, 36, fields("w80")));
    write_file("cut", pp_slice(shop, 0, 1000));
    write_file("flipped", patched(shop, 1000, PP_STR("?")));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    static const char *const reasons[][2] = {
        {"short", "not an .abc file"},
        {"zip", "not an .abc file"},
        {"newer", "its header is not supported"},
        {"cut", "its size is not the one in its header"},
        {"flipped", "its content does not have the checksum in its header"},
        {"pipe", "not a regular file"}};
    for (size_t i = 0; i < PP_COUNT(reasons); i++) {
        assert_meta(joined(module(HANDLE, SHOP_CHECKSUM, reasons[i][0]), hit(HANDLE, 291, 0)),
                    "warning", format("no names from %s: %s", reasons[i][0], reasons[i][1]));
        assert_rows("SELECT name FROM pprof_top(:p)", format("%s::__unknown_291", reasons[i][0]));
    }
}

TEST(the_recorded_path_is_the_second_choice) {
    write_file("shop.abc", read_file("testdata/ark/plugin.abc"));
    assert_string_equal(frames_of(joined(module(HANDLE, SHOP_CHECKSUM, SHOP), hit(HANDLE, 291, 0))),
                        "Lshop/Cart::total|shop.pa|67|67");
}

TEST(the_sandbox_opens_no_bytecode) {
    pp_str trace = joined(joined(module(HANDLE, SHOP_CHECKSUM, SHOP), hit(HANDLE, 291, 0)),
                          joined(module(0x8000, 1, "gone.abc"), hit(0x8000, 291, 0)));
    bind_blob(":p", trace);
    assert_rows("SELECT leaf FROM pprof_samples(:p)", "Lshop/Cart::total\ngone.abc::__unknown_291");
    assert_rows("SELECT pprof_config('sandbox', 1)", "1");
    assert_rows("SELECT leaf FROM pprof_samples(:p)",
                "shop.abc::__unknown_291\ngone.abc::__unknown_291");
    assert_meta(trace, "warning",
                "no names from " SHOP ": no file is opened in the sandbox\n"
                "no names from gone.abc: no file is opened in the sandbox");
}

TEST(a_cut_off_record_is_dropped) {
    pp_str whole = read_file(SINGLE);
    assert_samples(pp_slice(whole, 0, 108), "");
    assert_meta(pp_slice(whole, 0, 108), "warning", "");
    const size_t cuts[][2] = {{51, 3}, {51, 20}, {51, 40}, {108, 10}, {108, 63}};
    for (size_t i = 0; i < PP_COUNT(cuts); i++)
        assert_meta(pp_slice(whole, 0, cuts[i][0] + cuts[i][1]), "warning",
                    format("offset %zu: the last record is cut off; dropped its %zu bytes",
                           cuts[i][0], cuts[i][1]));
}

TEST(refuses_an_invalid_record) {
    assert_refused(patched(read_file(SINGLE), 0xb4, fields("b101")),
                   "offset 172: a sample does not have 1 to 100 frames");
    static const char *const cases[][2] = {
        {"w1 w3 w1", "a sample's thread status is not 0, 1 or 2"},
        {"w1 w1 w0", "a sample does not have 1 to 100 frames"},
        {"w1 w1 w1 w59 w0x7000 w0", "a sample has a frame that cannot be a method"},
        {"w1 w1 w1 w60 w0x7002 w0", "a sample has a frame that cannot be a method"},
        {"w1 w1 w1 w60 w1 w0", "a sample has a frame that cannot be a method"},
        {"w1 w1 w1 w60 w2 w0", "a sample has a frame that cannot be a method"},
        {"w-1 w4092 w0 w1", "a module's handle is not an address"},
        {"w-1 w4096 w0 w0", "a module's path does not have 1 to 4096 bytes"},
        {"w-1 w4096 w0 w4097", "a module's path does not have 1 to 4096 bytes"},
        {"w-1 w4096 w0 w1 b31", "a module's path has a control character"}};
    for (size_t i = 0; i < PP_COUNT(cases); i++)
        assert_refused(joined(repeated(hit(HANDLE, 60, 0), 4), fields("%s", cases[i][0])),
                       format("offset 96: %s", cases[i][1]));
}

TEST(a_few_samples_are_a_trace_only_if_nothing_follows) {
    pp_str three = repeated(hit(HANDLE, 60, 0), 3);
    assert_meta(three, "format", "aspt");
    assert_meta(joined(joined(three, hit(HANDLE, 60, 0)), PP_STR("x")), "format", "aspt");
    assert_meta(repeated(three, 1000), "format", "aspt");
    const pp_str others[] = {joined(three, PP_STR("x")), pp_slice(read_file(SINGLE), 0, 20)};
    for (size_t i = 0; i < PP_COUNT(others); i++) {
        assert_string_not_equal(error_of(others[i]), "NULL");
        assert_null(strstr(error_of(others[i]), "cut off"));
    }
}

// The offsets of the parts of a synthetic .abc. Methods are 14 bytes each.
enum { CLASS = 200, NAME = 300, FILE_A = 400, FILE_B = 410, DEBUG = 500, METHODS = 600 };
enum { PROGRAM = 5000 };

// It has a header of 60 bytes, and two regions of which the second holds every method.
static pp_str bytecode(pp_str program) {
    pp_str abc = joined(repeated(PP_STR("\0"), PROGRAM), program);
    abc = patched(abc, 0,
                  fields("<PANDA> #000000 w0 #0c000200 w%zu w0 w0 w1 w60 w1 w64 w0 w0 w2 w68 "
                         "w%d w%d  w0 w100 w0 w0 q0 q0 q0  w100 w-1 w1 w60",
                         abc.len, CLASS, PROGRAM));
    abc = patched(abc, CLASS, fields("u0 'LC;' w0 u1 u0 u1 b1 u1 h0 b2 b0 b3 w0 b7 w%d", FILE_A));
    abc = patched(abc, NAME, fields("u0 'm'"));
    abc = patched(abc, FILE_A, fields("u0 'a.ets' #000000 u0 'b.ets'"));
    abc = patched(abc, DEBUG, fields("u10 u0 u0 u0"));
    return patched(abc, METHODS, repeated(fields("h0 h0 w%d u1 b5 w%d", NAME, DEBUG), 300));
}

// Saves `abc` with its checksum, and gives its module record.
static pp_str module_of(pp_str abc) {
    write_file("x.abc", patched(abc, 8, fields("w%u", checksum_of(abc))));
    return module(HANDLE, checksum_of(abc), "x.abc");
}

static const char *first_method_with(size_t offset, pp_str patch) {
    return frames_of(joined(module_of(patched(bytecode(fields("b17 b0")), offset, patch)),
                            hit(HANDLE, METHODS, 0)));
}

TEST(runs_every_opcode_of_a_line_program) {
    // The rows are (5, 8), (6, 9), (6, 10) and (8, -10); the line ends at 30.
    pp_str abc = bytecode(fields("b1 b2 b16 b3 s-1 b4 s1 b5 s1 b6 s1 b7 b8 b10 b11 b32 b17 b9 b2 "
                                 "b46 b2 b0"));
    abc = patched(abc, DEBUG,
                  fields("u10 u2 u1 u999 u13 u5 s-2 u1 u1 u1 u1 u1 u1 u1 u%d s-20 s40 u0", FILE_B));
    pp_str trace = module_of(abc);
    for (int pc = 4; pc <= 9; pc++)
        trace = joined(trace, hit(HANDLE, METHODS, pc));
    assert_string_equal(frames_of(trace), "LC::m|b.ets|10|10\nLC::m|b.ets|10|8\nLC::m|b.ets|10|9\n"
                                          "LC::m|b.ets|10|10\nLC::m|b.ets|10|0\nLC::m|b.ets|10|30");
}

TEST(debug_data_is_optional) {
    assert_string_equal(first_method_with(0, PP_STR("")), "LC::m|a.ets|10|11");
    assert_string_equal(first_method_with(METHODS + 9, fields("b1 w0 b2 b0 b3 w0 b5 w%d", DEBUG)),
                        "LC::m|a.ets|10|11");
    assert_string_equal(first_method_with(METHODS + 9, fields("b6")), "LC::m|a.ets|0|0");
    assert_string_equal(first_method_with(CLASS + 12, fields("b0")), "LC::m||10|11");
    assert_string_equal(first_method_with(DEBUG, fields("u0xffffffff u0 u0 u0")),
                        "LC::m|a.ets|0|0");
}

TEST(damaged_debug_data_costs_the_file_and_the_lines) {
    assert_string_equal(first_method_with(METHODS + 10, fields("w-1")), "LC::m||0|0");
    assert_string_equal(first_method_with(DEBUG, fields("u10 u0 u0 u1")), "LC::m||0|0");
    assert_string_equal(first_method_with(DEBUG, fields("#8a8080808000 u0 u0 u0")), "LC::m||0|0");
    assert_string_equal(first_method_with(PROGRAM, fields("b17 b17")), "LC::m||0|0");
    assert_string_equal(first_method_with(PROGRAM, fields("b1")), "LC::m||0|0");
}

TEST(a_bad_id_gets_a_placeholder) {
    const char *unknown = "x.abc::__unknown_600||0|0";
    assert_string_equal(first_method_with(112, fields("w600")), unknown);        // in no region
    assert_string_equal(first_method_with(56, fields("w4990")), unknown);        // regions cut off
    assert_string_equal(first_method_with(METHODS, fields("h1")), unknown);      // no such class
    assert_string_equal(first_method_with(METHODS + 4, fields("w-1")), unknown); // no such name
    assert_string_equal(first_method_with(CLASS + 1, PP_STR("[")), unknown);
    assert_string_equal(first_method_with(CLASS + 3, PP_STR("x")), unknown);
}

TEST(what_is_not_text_is_spelled_out_as_in_any_name) {
    assert_string_equal(
        first_method_with(NAME,
                          fields("u0 #c080 <a> #eda0bd <b> #edb880eda0bdeda0bdedb880 #ffeda000")),
        "LC::\\x00a\\xed\\xa0\\xbdb\\xed\\xb8\\x80\\xed\\xa0\\xbd😀\\xff\\xed\\xa0|a.ets|10|11");
}

static pp_str hits_in_every_method(pp_str abc) {
    pp_str trace = module_of(abc);
    for (int i = 0; i < 300; i++)
        trace = joined(trace, hit(HANDLE, METHODS + 14 * i, 0));
    return trace;
}

TEST(methods_that_share_a_long_program_or_name_meet_the_limit) {
    const char *error = limit_to_a_megabyte("the names and lines from the .abc files");
    pp_str abc = bytecode(joined(repeated(PP_STR("x"), 10000), fields("b0")));
    assert_refused(hits_in_every_method(abc), error);
    pp_str methods = repeated(fields("h0 h0 w%d u1 b0 w0", PROGRAM), 300);
    assert_refused(hits_in_every_method(patched(abc, METHODS, methods)), error);
}

TEST(a_line_program_runs_once_for_all_the_pcs_of_a_method) {
    limit_to_a_megabyte("");
    pp_buffer trace = pp_buffer_in(test_pool());
    pp_put(&trace, module_of(bytecode(joined(repeated(fields("b32"), 10000), fields("b0")))));
    for (int pc = 0; pc < 1000; pc++)
        pp_put(&trace, hit(HANDLE, METHODS, pc));
    bind_blob(":p", pp_contents(&trace));
    assert_rows("SELECT count(*), min(line), max(line) FROM pprof_locations(:p)", "1000|10|1009");
}

TEST(modules_share_a_file_and_all_files_share_the_limit) {
    const char *error = limit_to_a_megabyte("the .abc files");
    pp_str abc = bytecode(repeated(PP_STR("\0"), 600000));
    pp_str trace = module_of(abc);
    for (int handle = HANDLE; handle < HANDLE + 400; handle += 4)
        trace = joined(trace,
                       joined(module(handle, checksum_of(abc), "x.abc"), hit(handle, METHODS, 0)));
    trace =
        joined(trace, joined(module(0x9000, checksum_of(abc), "./x.abc"), hit(0x9000, METHODS, 0)));
    assert_meta(trace, "warning", format("no names from ./x.abc: %s", error));
    assert_rows("SELECT name, flat FROM pprof_top(:p)", "LC::m|100\nx.abc::__unknown_600|1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SQL_TEST(reads_a_trace_with_the_bytecode_beside_it),
        SQL_TEST(bytecode_that_turns_up_later_is_noticed),
        SQL_TEST(reads_all_six_layouts),
        SQL_TEST(the_line_is_that_of_the_pc),
        SQL_TEST(names_become_utf8),
        SQL_TEST(every_handle_has_its_own_rows),
        SQL_TEST(external_frames_have_no_module),
        SQL_TEST(says_why_bytecode_is_not_used),
        SQL_TEST(the_recorded_path_is_the_second_choice),
        SQL_TEST(the_sandbox_opens_no_bytecode),
        SQL_TEST(a_cut_off_record_is_dropped),
        SQL_TEST(refuses_an_invalid_record),
        SQL_TEST(a_few_samples_are_a_trace_only_if_nothing_follows),
        SQL_TEST(runs_every_opcode_of_a_line_program),
        SQL_TEST(debug_data_is_optional),
        SQL_TEST(damaged_debug_data_costs_the_file_and_the_lines),
        SQL_TEST(a_bad_id_gets_a_placeholder),
        SQL_TEST(what_is_not_text_is_spelled_out_as_in_any_name),
        SQL_TEST(methods_that_share_a_long_program_or_name_meet_the_limit),
        SQL_TEST(a_line_program_runs_once_for_all_the_pcs_of_a_method),
        SQL_TEST(modules_share_a_file_and_all_files_share_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
