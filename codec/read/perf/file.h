// The container of a perf.data: its events, its build ids, and a list of the records to replay.
#ifndef PP_READ_PERF_FILE_H
#define PP_READ_PERF_FILE_H

#include "base/buffer.h"
#include "model/builder.h"
#include "read/perf/events.h"

#define PP_PERF_KERNEL PP_STR("[kernel.kallsyms]")

// The types of record that are listed.
enum { PP_PERF_MMAP = 1, PP_PERF_COMM = 3, PP_PERF_FORK = 7, PP_PERF_SAMPLE = 9, PP_PERF_MMAP2 };

typedef struct {
    uint32_t type;
    uint16_t misc;
    size_t offset;
    bool was_compressed; // then the offsets count in what was decompressed
    pp_bytes body;
} pp_perf_record;

typedef struct {
    pp_builder *builder;
    pp_str data;
    pp_buffer compressed, decompressed;
    pp_perf_events events;
    pp_names binaries;
    PP_VEC(pp_str) build_ids; // of the binaries
    PP_VEC(struct pp_perf_entry {
        uint64_t time;
        size_t position; // in `data`, and past its end in `decompressed`
    })
    records;
    uint32_t *order; // of the records, by time; NULL if they are in order
    uint64_t lost_records, lost_samples;
} pp_perf_file;

// Borrows `data`, and allocates in `pool`. After success there is at least one event.
bool pp_open_perf_file(pp_perf_file *file, pp_builder *builder, pp_pool *pool, pp_str data);

// The record that comes at `rank` in time, which is below file->records.len.
pp_perf_record pp_perf_record_at(const pp_perf_file *file, size_t rank);

// Says, after an error in a record, what its offset counts in.
void pp_place_perf_error(pp_context *ctx, bool was_compressed);

// The bytes of the build id that is listed for a mapping's name; empty if there is none.
pp_str pp_listed_build_id(const pp_perf_file *file, pp_str name);

// A name, which ends at a NUL or with `in`.
pp_str pp_take_perf_name(pp_bytes *in);

#endif
