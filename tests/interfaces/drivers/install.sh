#!/bin/sh
# Follows docs/install.md from a source archive, and checks what is installed and removed.
. tests/interfaces/drivers/support.sh

files() { (cd "$1" && find . ! -type d | LC_ALL=C sort); }

# The paths in the page's table, under the prefix $1.
documented_files() {
    {
        sed -n 's#^| ./usr/local\(/[^* ]*\). |.*#\1#p' "$root/docs/install.md"
        files "$root/sql" | sed -n 's|^\.\(.*\.sql\)$|/share/sqlite-pprof\1|p'
    } | sed "s|^|.$1|" | LC_ALL=C sort
}

quietly source_make dist
archive=$root/$(sed -n 's/^wrote //p' "$scratch/log")
tar -xzf "$archive" -C "$scratch"
release=$(basename "$archive" -src.tar.gz)
sources=$scratch/$release
packed=$(files "$sources")

# From here on make runs as it would for a user, but nothing outside the scratch folder may change.
unset MAKEFLAGS MAKELEVEL MFLAGS DESTDIR LIBDIR BUILD SANITIZE WITH
export PREFIX="$prefix" CFLAGS=-O0 # quicker to build
mkdir "$scratch/bin"
printf '#!/bin/sh\nexec "$@"\n' >"$scratch/bin/sudo"
for manager in apt-get dnf; do
    printf '#!/bin/sh\necho "packages are missing: run make deps"\nexit 1\n' >"$scratch/bin/$manager"
done
chmod +x "$scratch"/bin/*
PATH=$scratch/bin:$PATH

cd "$sources"
quietly sh -ec "$(blocks install.md sh 1)"
same "the documented files are installed" "$(documented_files '')" "$(files "$prefix")"

cd "$scratch/user"
check_page install.md sh -ec "$(blocks install.md sh 2)"
same "the archive is named by the version" "$release" \
    "sqlite-pprof-$(sqlite3 :memory: ".load $prefix/lib/pprof" 'SELECT pprof_version()')"

cd "$sources"
quietly make dist
same "a built copy, without git, packs the same files" "$packed" \
    "$(tar -tzf "dist/$release-src.tar.gz" | sed -e '/\/$/d' -e "s|^$release|.|" | LC_ALL=C sort)"

echo 'SELECT 1;' >"$prefix/share/sqlite-pprof/mine.sql"
quietly make uninstall
same "uninstall leaves only the user's files" ./share/sqlite-pprof/mine.sql "$(files "$prefix")"

stage="$scratch/a \"staging\" folder"
quietly make install DESTDIR="$stage" PREFIX='/my tools'
same "paths may hold spaces and quotes" "$(documented_files '/my tools')" "$(files "$stage")"
same "DESTDIR is not recorded" 'prefix=/my\ tools' \
    "$(grep ^prefix= "$stage/my tools/lib/pkgconfig/sqlite-pprof.pc")"
quietly make uninstall DESTDIR="$stage" PREFIX='/my tools'
same "uninstall takes them too" '' "$(files "$stage")"

if make install PREFIX=relative >"$scratch/log" 2>&1; then fail "a relative PREFIX was accepted"; fi
quietly test ! -e relative
pass "a relative PREFIX is refused"

quietly sh -ec "$(blocks install.md sh 3)"
same "WITH= needs no optional library" '-lpprof -lz -lm -ldl -pthread' \
    "$(sed -n 's/^Libs: [^ ]* //p' build/stage/usr/lib/pkgconfig/sqlite-pprof.pc)"
cd "$scratch/user"
check_page install.md sh -ec "$(blocks install.md sh 2 | sed "s|$prefix|$sources/build/stage/usr|")"
