#!/bin/sh
# Runs docs/c.md, and checks the static library's other promises.
. tests/interfaces/drivers/support.sh

install_extension
blocks c.md c >top.c
check_page c.md sh -ec "$(blocks c.md sh)"

echo '<html>' >page.html
if ./top page.html 2>error; then fail "a bad file was accepted"; fi
same "a bad file's error reaches the program" page.html "$(cut -d: -f1 error)"

# The recording names its program by a path from the top of the checkout.
hottest_in_recording() {
    program=$PWD/$1
    (cd "$root" && "$program" testdata/perf/dwarf.data) | awk 'NR == 1 { print $2 }'
}
same "a program loads elfutils when it needs it" shop::Catalog::find "$(hottest_in_recording top)"
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
quietly eval "cc -static top.c -o static $(pkg-config --cflags --libs sqlite-pprof) -lsqlite3 -lm"
same "a static program loads nothing" '[orders]' "$(hottest_in_recording static)"

same "the library keeps to its own names" sqlite3_pprof_init \
    "$(nm -g "$prefix/lib/libpprof.a" | awk 'NF == 3 { sub(/^_/, "", $3) } NF == 3 && $3 !~ /^pp_/ { print $3 }')"

# Registered by hand, with one connection, from a prefix whose name needs quoting.
odd="$scratch/Ann's tools"
quietly source_make install PREFIX="$odd" LIBDIR="$odd/lib" DESTDIR=
export PKG_CONFIG_PATH="$odd/lib/pkgconfig"
sed -e '/sqlite3_auto_extension/d' -e 's/print_top(db, argv/sqlite3_pprof_init(db, NULL, NULL) || &/' \
    top.c >direct.c
quietly eval "cc -Wall -Wextra -Werror direct.c -o direct $(pkg-config --cflags --libs sqlite-pprof) -lsqlite3"
same "one connection can be given the extension" "$(./top cpu.pb.gz)" "$(./direct cpu.pb.gz)"
