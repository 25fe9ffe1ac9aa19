// The records of an .aspt trace. They are the sampler's structs as they lay in memory, with no
// header to tell their layout, so the layout is the one under which most of the file makes sense.
#ifndef PP_READ_ARK_RECORDS_H
#define PP_READ_ARK_RECORDS_H

#include "base/text.h"

enum { PP_ASPT_MAX_DEPTH = 100 };

// The handle of a frame in the VM's glue code, and of one in the JavaScript VM.
enum { PP_ASPT_BRIDGE = 1, PP_ASPT_EXTERNAL };

typedef struct {
    size_t word;        // the size of a pointer
    size_t frame_words; // 2, 3 or 5
} pp_aspt_layout;

static inline bool pp_aspt_has_pc(pp_aspt_layout layout) {
    return layout.frame_words > 2;
}

// Goes through a trace in one layout. Start it with `data` and `layout`.
typedef struct {
    pp_str data;
    pp_aspt_layout layout;
    size_t at, count; // the offset and the number of the next record
    enum { PP_ASPT_INVALID, PP_ASPT_CUT, PP_ASPT_CLEAN } end; // why it stopped; from worst to best
    const char *problem;                                      // of an invalid record
} pp_aspt_walk;

typedef struct {
    bool is_module;
    // Of a module.
    uint64_t handle;
    uint32_t checksum;
    pp_str path;
    // Of a sample.
    uint32_t thread, status;
    size_t depth;
    const char *frames; // leaf first
} pp_aspt_record;

typedef struct {
    uint64_t handle, id; // a module, and the offset of a method in it
    uint32_t pc;
} pp_aspt_frame;

// Reads a record, or stops at the first that is not complete and valid.
bool pp_aspt_next(pp_aspt_walk *walk, pp_aspt_record *record);

pp_aspt_frame pp_aspt_frame_at(pp_aspt_layout layout, const pp_aspt_record *sample, size_t index);

// Walks `data` in every layout, and returns the walk that did best, where it stopped.
pp_aspt_walk pp_aspt_best_walk(pp_str data);

#endif
