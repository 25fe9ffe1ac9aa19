# With BUNDLE=yes, the libraries are compiled from their sources by the extension's own CC, and linked
# in. $(BUILD)/NOTICES.txt has their licences, and those in the files of RUNTIME_NOTICES.
# SQLITE_HEADERS names sqlite3.h and sqlite3ext.h, if CC does not find them.

override WITH := $(LINKED) $(if $(filter Linux,$(PLATFORM)),$(LOADED))
BUNDLED := $(BUILD)/libbundled.a

BUNDLED_SOURCES := \
	$(addprefix zlib/,adler32 compress crc32 deflate inffast inflate inftrees trees zutil) \
	$(addprefix libdeflate/lib/,adler32 crc32 deflate_decompress gzip_decompress zlib_decompress utils \
		arm/cpu_features x86/cpu_features) \
	$(addprefix libzstd/lib/common/,entropy_common error_private fse_decompress xxhash zstd_common) \
	$(addprefix libzstd/lib/decompress/,huf_decompress zstd_ddict zstd_decompress \
		zstd_decompress_block) \
	$(addprefix lz4/lib/,lz4 lz4frame lz4hc xxhash) \
	$(addprefix libiberty/libiberty/,cp-demangle cp-demint)

# Our code sees the public headers alone.
BUNDLED_HEADERS := zlib/zlib.h zlib/zconf.h libdeflate/libdeflate.h libzstd/lib/zstd.h \
	libzstd/lib/zstd_errors.h lz4/lib/lz4frame.h
IBERTY_HEADERS := $(addprefix libiberty/include/,ansidecl.h demangle.h libiberty.h)
BUNDLED_CPPFLAGS := -isystem $(BUILD)/include

# The empty macros would otherwise export the libraries' functions, and zlib would take macOS for
# the old Mac OS, which had no fdopen().
BUNDLED_CFLAGS = -std=gnu11 -w -fPIC -fvisibility=hidden $(CFLAGS) -DNDEBUG \
	-DZSTDLIB_VISIBLE= -DZSTDLIB_VISIBILITY= -DZSTDERRORLIB_VISIBILITY= -DZSTDERRORLIB_VISIBLE= \
	-DLZ4LIB_VISIBILITY= -DLZ4FLIB_VISIBILITY= -DZSTD_DISABLE_ASM -DZSTD_TRACE=0 -DDYNAMIC_BMI2=0 \
	-DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_LIMITS_H -DHAVE_DECL_BASENAME -Dfdopen=fdopen \
	-I$(SOURCES)/libiberty/include -I$(SOURCES)/libdeflate

$(BUILD)/include/.ready: $(SOURCES_READY)
	@mkdir -p $(@D)/libiberty
	@cp $(BUNDLED_HEADERS:%=$(SOURCES)/%) $(SQLITE_HEADERS) $(@D)
	@cp $(IBERTY_HEADERS:%=$(SOURCES)/%) $(@D)/libiberty
	@touch $@

$(BUILD)/bundled/%.o: $(SOURCES_READY) $(BUILD)/flags ext/cross/libraries.mk
	@mkdir -p $(@D)
	@echo "compile $*.c"
	@$(CC) $(BUNDLED_CFLAGS) -c -o $@ $(SOURCES)/$*.c

$(BUNDLED): $(BUNDLED_SOURCES:%=$(BUILD)/bundled/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/NOTICES.txt: $(SOURCES_READY) .scripts/notices $(RUNTIME_NOTICES)
	@mkdir -p $(@D)
	@sh .scripts/notices $(SOURCES) $(RUNTIME_NOTICES) > $@
