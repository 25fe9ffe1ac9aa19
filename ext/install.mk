# make static     builds ./libpprof.a, for programs that link the extension in
# make install    installs pprof.so, sql/ and the static library; honours PREFIX, LIBDIR and DESTDIR
# make uninstall  removes them
# make dist       packs the sources as dist/sqlite-pprof-VERSION-src.tar.gz

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*SQLITE_PPROF_VERSION "\(.*\)"/\1/p' ext/pprof.h)

.PHONY: static install uninstall absolute-paths dist

# Only ext/ calls SQLite, so only it is compiled a second time.
$(BUILD)/static/%.o: %.c $(BUILD)/flags | $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "compile $< (static)"
	@$(CC) -DSQLITE_CORE $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Appended to an empty archive, since replacing goes by base names, which repeat.
$(BUILD)/libpprof.a: $(CODEC_OBJECTS) $(EXT_SOURCES:%.c=$(BUILD)/static/%.o)
	@echo "archive $@"
	@rm -f $@
	@$(AR) qcs $@ $^

STATIC_LIBS = $(strip $(filter -L%,$(ALL_LDFLAGS)) $(LIBS) $(PTHREAD))

static: $(BUILD)/libpprof.a
	@cp $< libpprof.a
	@echo "link libpprof.a with SQLite and $(STATIC_LIBS)"

# Paths go through the environment, so that spaces and quotes in them are not special.
install uninstall: export TO_PREFIX = $(PREFIX)
install uninstall: export TO_LIBDIR = $(LIBDIR)
install uninstall: export TO_ROOT = $(DESTDIR)
TO_LIB := "$$TO_ROOT$$TO_LIBDIR"
TO_SQL := "$$TO_ROOT$$TO_PREFIX/share/sqlite-pprof"
TO_INCLUDE := "$$TO_ROOT$$TO_PREFIX/include/sqlite-pprof"
TO_PC := $(TO_LIB)/pkgconfig/sqlite-pprof.pc
RECIPES := $(notdir $(wildcard sql/*.sql))

# Some shells leave the tilde in PREFIX=~/x alone, which would make a folder named "~".
absolute-paths:
	$(if $(filter-out /%,$(firstword $(PREFIX)) $(firstword $(LIBDIR))), \
		$(error PREFIX and LIBDIR must be absolute paths; write $$HOME for ~))

install: absolute-paths $(EXTENSION) $(BUILD)/libpprof.a
	@umask 022 && mkdir -p $(TO_LIB)/pkgconfig $(TO_SQL) $(TO_INCLUDE)
	@install -m 755 $(EXTENSION) $(TO_LIB)
	@install -m 644 $(BUILD)/libpprof.a $(TO_LIB)
	@install -m 644 ext/pprof.h $(TO_INCLUDE)
	@install -m 644 $(RECIPES:%=sql/%) $(TO_SQL)
	@printf '%s\n' "prefix=$$TO_PREFIX" "libdir=$$TO_LIBDIR" | sed "s/[ '\"#]/\\\\&/g" > $(TO_PC)
	@printf '%s\n' '' 'Name: sqlite-pprof' 'Description: Profiles as SQLite tables' \
		'Version: $(VERSION)' 'Cflags: -I$${prefix}/include/sqlite-pprof' \
		'Libs: -L$${libdir} -lpprof $(STATIC_LIBS)' >> $(TO_PC)
	@chmod 644 $(TO_PC)
	@printf 'installed; in sqlite3, type: .load "%s/pprof"\n' "$$TO_LIBDIR"

uninstall: absolute-paths
	@rm -f $(TO_LIB)/pprof.$(SUFFIX) $(TO_LIB)/libpprof.a $(TO_PC) $(TO_INCLUDE)/pprof.h \
		$(addprefix $(TO_SQL)/,$(RECIPES))
	@rmdir $(TO_SQL) $(TO_INCLUDE) 2>/dev/null || true

# What git tracks; without git, everything but what .gitignore names.
IGNORED = $(patsubst %/,%,$(shell sed '/^[$(hash)!]/d' .gitignore))
IS_IGNORED = -name .git $(foreach i,$(IGNORED),-o $(if $(filter /%,$i),-path '.$i',-name '$i'))
LIST_SOURCES = { test -e .git && git ls-files || find . \( $(IS_IGNORED) \) -prune -o ! -type d -print; }
RELEASE := sqlite-pprof-$(VERSION)

# The name differs from that of Python's source distribution, which lands in the same folder.
dist:
	@rm -rf build/dist && mkdir -p build/dist/$(RELEASE) dist
	@$(LIST_SOURCES) > build/dist/files
	@tar -cf build/dist/files.tar -T build/dist/files
	@tar -xf build/dist/files.tar -C build/dist/$(RELEASE)
	@tar -czf dist/$(RELEASE)-src.tar.gz --numeric-owner -C build/dist $(RELEASE)
	@rm -rf build/dist
	@echo "wrote dist/$(RELEASE)-src.tar.gz"
