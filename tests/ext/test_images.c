// Names from the ELF files that are not on disk by themselves: .gnu_debugdata and the vDSO.
#include "support/addresses.h"
#include "support/elf_image.h"

#ifdef PP_WITH_DW

#include <dlfcn.h>
#include <elf.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif

#ifdef PP_WITH_LZMA
#include <lzma.h>

#include "system/system.h"
#endif

// By nm, these are in the exported price_item() and in the static discount().
static const char *names_in_price(void) {
    write_file("lib.so", symbols_file("libprice-mini.so"));
    return symbolized(profile_of({"lib.so", NULL, 0x7000, 0x1000, {0x197, 0x137}}), "'path=d'");
}

#ifdef PP_WITH_LZMA

TEST(embedded_symbols_join_the_exported_ones_unless_there_is_a_debug_file) {
    assert_string_equal(names_in_price(), "price_item discount");
    install("d/.build-id/89/b7a6373ef5c6e2db94699ae1e1a5cd6f9f7cf6.debug",
            symbols_file("libprice-split.dbg"));
    assert_string_equal(names_in_price(), "price_item;tax discount");
}

static pp_str xz(pp_str data, uint32_t level) {
    __typeof__(lzma_easy_buffer_encode) *encode;
    *(void **)&encode =
        pp_system_find_function(pp_system_load_library("liblzma.so.5"), "lzma_easy_buffer_encode");
    size_t room = data.len + 1024;
    uint8_t *out = pp_alloc(test_pool(), room, 1);
    size_t size = 0;
    assert_int_equal(
        encode(level, LZMA_CHECK_CRC64, NULL, (const uint8_t *)data.at, data.len, out, &size, room),
        LZMA_OK);
    return (pp_str){(char *)out, size};
}

static const char *name_from(pp_str embedded) {
    write_file("lib.so", elf_of(.sections = {{".gnu_debugdata", .contents = embedded}}));
    return symbolized(profile_of({"lib.so", NULL, 0x7000, 0, {0x100}}), "");
}

#define REFUSED "[lib.so]\nsymbols of lib.so are incomplete: lib.so: .gnu_debugdata: "

TEST(embedded_symbols_that_are_damaged_or_too_large_are_a_warning) {
    elf_section padding = {".comment", .contents = repeated(PP_STR("0123456789"), 110000)};
    pp_str sound = xz(elf_of({padding}, .symbols = {{"f", 0x1100, 0x10, STT_FUNC}}), 0);
    assert_string_equal(name_from(sound), "f");
    assert_string_equal(name_from(pp_slice(sound, 0, sound.len - 1)),
                        REFUSED "its xz data is damaged");
    assert_string_equal(name_from(xz(PP_STR(""), 0)), REFUSED "not an ELF file");
    const char *too_large = limit_to_a_megabyte("what is needed of it");
    assert_string_equal(name_from(sound), format(REFUSED "%s", too_large));
    too_large = limit_to_a_megabyte("the dictionary of its xz data");
    assert_string_equal(name_from(xz(PP_STR("x"), 2)), format(REFUSED "%s", too_large));
}

#else

TEST(embedded_symbols_are_passed_over_without_liblzma) {
    assert_string_equal(names_in_price(), "price_item [lib.so]");
}

#endif

// perf may record any file offset for the vDSO.
static const char *name_in_vdso(const char *build_id, uint64_t offset) {
    return symbolized(profile_of({"[vdso]", build_id, 0x7000, 0x7000, {offset}}), "'path=d'");
}

TEST(a_copy_of_the_vdso_is_found_by_build_id_and_its_absence_is_no_warning) {
    assert_string_equal(name_in_vdso(NULL, 0x100), "[[vdso]]");
    assert_string_equal(name_in_vdso("0a0b0c0d", 0x100), "[[vdso]]");
    elf_section id = build_id_note("0a0b0c0d");
    install_in_cache("0a/0b0c0d/vdso", elf_of({id}, .symbols = {{"cached", .address = 0x1100}}));
    assert_string_equal(name_in_vdso("0a0b0c0d", 0x100), "cached");
    install("d/.build-id/0a/0b0c0d/vdso", elf_of({id}, .symbols = {{"given", .address = 0x1100}}));
    assert_string_equal(name_in_vdso("0a0b0c0d", 0x100), "given");
}

#ifdef __linux__

// The loader says where the function is.
TEST(our_own_vdso_serves_if_it_has_the_build_id) {
    void *library = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    const char *function = library ? dlsym(library, "__vdso_clock_getres") : NULL;
    if (!function) { // as under Valgrind, and on Arm64
        skip();
        return;
    }
    const char *start =
        (const char *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    uint64_t offset = (uint64_t)(function - start);
    pp_str note = fields("w4 w20 w3 'GNU'");
    size_t at = pp_find((pp_str){start, 4096}, note);
    assert_true(at < 4096);
    const char *id = "";
    for (size_t i = 0; i < 20; i++)
        id = format("%s%02x", id, (unsigned char)start[at + note.len + i]);
    assert_true(pp_ends_with(pp_cstr(name_in_vdso(id, offset)), PP_STR("clock_getres")));
    dlclose(library);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef PP_WITH_LZMA
        SQL_TEST(embedded_symbols_join_the_exported_ones_unless_there_is_a_debug_file),
        SQL_TEST(embedded_symbols_that_are_damaged_or_too_large_are_a_warning),
#else
        SQL_TEST(embedded_symbols_are_passed_over_without_liblzma),
#endif
        SQL_TEST(a_copy_of_the_vdso_is_found_by_build_id_and_its_absence_is_no_warning),
#ifdef __linux__
        SQL_TEST(our_own_vdso_serves_if_it_has_the_build_id),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) { // test_libraries.c has what a build without libdw does
    return 0;
}

#endif
