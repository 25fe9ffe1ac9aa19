// Makes a profile of an .aspt trace. Its frames are offsets in bytecode files that it may list
// last, so they are numbered first, and named from those files at the end.
#include "read/ark/aspt.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/ranking.h"
#include "model/recorder.h"
#include "read/ark/modules.h"
#include "read/ark/records.h"

enum { DETECTED_BYTES = 64 * 1024, CONVINCING_RECORDS = 4 };

// The words of a frame's key.
enum { HANDLE, ID, PC, FRAME_WIDTH };

struct module {
    pp_str path;
    uint32_t checksum;
    enum { NOT_SOUGHT, MISSING, FOUND } state; // of `abc`
    pp_abc abc;
};

struct reader {
    pp_builder *builder;
    pp_aspt_layout layout;
    pp_recorder recorder;
    pp_keys handles; // numbered like the modules and the mappings
    PP_VEC(struct module) modules;
    pp_keys frames; // numbered like the locations
    pp_ark_modules files;
    pp_abc_method method;
};

static void add_module(struct reader *r, const pp_aspt_record *record) {
    if (pp_keys_add(&r->handles, &record->handle) != r->modules.len)
        return; // the first record of a handle counts
    pp_push(&r->builder->scratch, &r->modules,
            (struct module){record->path, .checksum = record->checksum});
    char build_id[sizeof "ffffffff"];
    snprintf(build_id, sizeof build_id, "%08" PRIx32, record->checksum);
    pp_mapping mapping = {.filename = pp_add_string(r->builder, record->path)};
    mapping.build_id = pp_add_string(r->builder, pp_cstr(build_id));
    pp_add_mapping(r->builder, mapping);
}

static void add_sample(struct reader *r, const pp_aspt_record *record) {
    static const char *const statuses[] = {"undeclared", "running", "suspended"};
    uint32_t frames[PP_ASPT_MAX_DEPTH];
    for (size_t i = 0; i < record->depth; i++) {
        pp_aspt_frame frame = pp_aspt_frame_at(r->layout, record, i);
        frames[i] = pp_keys_add(&r->frames, (uint64_t[]){frame.handle, frame.id, frame.pc});
    }
    pp_recorder *recorder = &r->recorder;
    pp_label_set labels = pp_with_number(recorder, PP_NO_LABELS, "thread_id", record->thread, "");
    labels = pp_with_text(recorder, labels, "thread_status", pp_cstr(statuses[record->status]));
    pp_stack stack = pp_list_frames(&recorder->stacks, frames, record->depth);
    pp_count(recorder, pp_record_sample(recorder, stack, labels), 0, 1);
}

static bool has_abc(struct reader *r, struct module *module) {
    if (module->state == NOT_SOUGHT)
        module->state = pp_ark_find_abc(&r->files, module->path, module->checksum, &module->abc)
                            ? FOUND
                            : MISSING;
    return module->state == FOUND;
}

// Fills `r->method`; if need be, with a name that stands in for the real one.
static void find_method(struct reader *r, const uint64_t *frame) {
    uint32_t number = pp_keys_find(&r->handles, &frame[HANDLE]);
    struct module *module = number == PP_NONE ? NULL : &r->modules.at[number];
    if (module && has_abc(r, module) && pp_abc_find(&module->abc, (uint32_t)frame[ID], &r->method))
        return;
    pp_abc_clear(&r->method);
    pp_buffer *name = &r->method.name;
    if (module) {
        pp_put(name, pp_base_name(module->path));
        pp_put_format(name, "::__unknown_%" PRIu64, frame[ID]);
    } else if (frame[HANDLE] == PP_ASPT_BRIDGE) {
        pp_put(name, PP_STR("System_Frame"));
    } else {
        pp_put_format(name, "__unknown_module::%" PRIu64, frame[ID]);
    }
}

static uint32_t add_function(struct reader *r) {
    pp_function function = {.start_line = pp_abc_start_line(&r->method)};
    function.name = function.system_name = pp_add_string(r->builder, pp_contents(&r->method.name));
    function.filename = pp_add_string(r->builder, pp_contents(&r->method.source_file));
    return pp_add_function(r->builder, function);
}

static int by_method(const void *frames, uint32_t a, uint32_t b) {
    const uint64_t *x = pp_key(frames, a);
    const uint64_t *y = pp_key(frames, b);
    return x[HANDLE] != y[HANDLE] ? PP_ORDER(x[HANDLE], y[HANDLE]) : PP_ORDER(x[ID], y[ID]);
}

// Fills in the line of each frame. Goes method by method, so that each line program runs once.
static void add_functions(struct reader *r, pp_line *lines) {
    const uint32_t *order = pp_sorted(&r->builder->scratch, r->frames.count, by_method, &r->frames);
    uint32_t function = 0;
    for (size_t i = 0; i < r->frames.count && pp_proceed(r->builder->ctx, 1); i++) {
        const uint64_t *frame = pp_key(&r->frames, order[i]);
        if (i == 0 || by_method(&r->frames, order[i - 1], order[i]) != 0) {
            find_method(r, frame);
            function = add_function(r);
        }
        lines[order[i]] = (pp_line){.function = function};
        if (pp_aspt_has_pc(r->layout))
            lines[order[i]].line = pp_abc_line(&r->method, (uint32_t)frame[PC]);
    }
}

static void add_locations(struct reader *r) {
    pp_line *lines = pp_alloc(&r->builder->scratch, r->frames.count, sizeof *lines);
    add_functions(r, lines);
    for (size_t i = 0; i < r->frames.count && pp_proceed(r->builder->ctx, 1); i++) {
        const uint64_t *frame = pp_key(&r->frames, i);
        pp_location location = {.address = frame[HANDLE] == PP_ASPT_BRIDGE ? 0 : frame[ID],
                                .mapping = pp_keys_find(&r->handles, &frame[HANDLE]),
                                .line_count = 1};
        pp_add_location(r->builder, location, &lines[i]);
    }
}

static void read_aspt(pp_builder *builder, const pp_input *input) {
    pp_str data = input->data;
    pp_aspt_walk best = pp_aspt_best_walk(data);
    if (best.end == PP_ASPT_INVALID)
        pp_fail(builder->ctx, PP_MALFORMED, "offset %zu: %s", best.at, best.problem);
    else if (best.end == PP_ASPT_CUT)
        pp_warn(builder, "offset %zu: the last record is cut off; dropped its %zu bytes", best.at,
                data.len - best.at);
    struct reader r = {builder,
                       best.layout,

                       pp_recorder_for(builder, "offset"),
                       .handles = pp_keys_in(&builder->scratch, 1),
                       .frames = pp_keys_in(&builder->scratch, FRAME_WIDTH),
                       .files = pp_ark_modules_for(builder),
                       .method = pp_abc_method_in(&builder->scratch)};
    builder->keeps_equal_rows = true; // those of different handles
    pp_record_type(&r.recorder, PP_STR("samples"), PP_STR("count"));
    pp_aspt_walk walk = {data, .layout = best.layout};
    for (pp_aspt_record record; pp_proceed(builder->ctx, 1) && pp_aspt_next(&walk, &record);)
        (record.is_module ? add_module : add_sample)(&r, &record);
    add_locations(&r);
    pp_finish_recording(&r.recorder, NULL);
    pp_pool_free(&r.files.contents);
}

// There is no magic number: it takes a module, several samples, or a whole file of valid records.
static pp_verdict detect_aspt(const pp_input *input) {
    pp_str data = input->data;
    pp_aspt_walk best = pp_aspt_best_walk(pp_slice(data, 0, pp_min(data.len, DETECTED_BYTES)));
    pp_aspt_record first;
    bool is_trace = pp_aspt_next(&(pp_aspt_walk){data, .layout = best.layout}, &first) &&
                    (first.is_module || best.count >= CONVINCING_RECORDS || best.at == data.len);
    return is_trace ? PP_SURE : PP_NO;
}

const pp_format pp_aspt_format = {"aspt", .detect = detect_aspt, .read = read_aspt};
