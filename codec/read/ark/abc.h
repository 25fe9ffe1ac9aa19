// Reads the names, source files and lines of methods from ArkCompiler's bytecode (.abc) files.
#ifndef PP_READ_ARK_ABC_H
#define PP_READ_ARK_ABC_H

#include "base/buffer.h"

typedef struct {
    pp_str bytes;      // borrowed
    uint32_t checksum; // as the header states it
    struct pp_abc_table {
        uint32_t count, offset;
    } programs, regions;
} pp_abc;

// Reads the header. Returns NULL, or why the bytes cannot be used, such as "not an .abc file".
const char *pp_abc_open(pp_str bytes, pp_abc *abc);

// Whether the content has the checksum that the header states. The rest is safe even if not.
bool pp_abc_is_intact(const pp_abc *abc);

typedef struct {
    uint64_t address;
    uint32_t line;
} pp_abc_row;

// The method that was looked up last. Use one for all look-ups: methods can share strings and line
// programs, so it counts how much it has read, and max_bytes bounds that.
typedef struct {
    pp_pool *pool;
    size_t work;
    pp_buffer name, source_file;
    uint32_t first_line, last_line;
    PP_VEC(pp_abc_row) rows;
} pp_abc_method;

static inline pp_abc_method pp_abc_method_in(pp_pool *pool) {
    return (pp_abc_method){pool, .name = pp_buffer_in(pool), .source_file = pp_buffer_in(pool)};
}

// Leaves it with no name, source file or lines.
void pp_abc_clear(pp_abc_method *method);

// Looks up the method at the offset `id`. False if there is none, which is not an error, or on
// failure. If only its debug data is damaged, it has no source file and no lines.
bool pp_abc_find(const pp_abc *abc, uint32_t id, pp_abc_method *method);

// These give 0 for a line that is not known. `pc` is an offset in the method's bytecode.
int64_t pp_abc_start_line(const pp_abc_method *method);
int64_t pp_abc_line(const pp_abc_method *method, uint32_t pc);

#endif
