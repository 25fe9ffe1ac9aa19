#include "read/ark/records.h"

#include "parse/bytes.h"

#define MODULE_MARKER UINT32_MAX

enum { LONGEST_PATH = 4096, LAST_STATUS = 2, LOWEST_HANDLE = 4096, LOWEST_ID = 60 };
enum { FRAME_WORDS_WITH_EXTERNALS = 5 };

// The earlier wins a tie.
static const pp_aspt_layout layouts[] = {{8, 2}, {8, 3}, {8, 5}, {4, 2}, {4, 3}, {4, 5}};

// Whether it can be the address of an object.
static bool is_plain(uint64_t handle) {
    return handle >= LOWEST_HANDLE && handle % 4 == 0;
}

static size_t invalid(pp_aspt_walk *walk, const char *problem) {
    walk->end = PP_ASPT_INVALID;
    walk->problem = problem;
    return 0;
}

// This and read_sample() return the size of the record, or 0 if it is cut off or invalid.
static size_t read_module(pp_aspt_walk *walk, pp_str rest, pp_aspt_record *module) {
    size_t word = walk->layout.word;
    size_t fixed = 3 * word + 4;
    if (rest.len < fixed)
        return 0;
    module->handle = pp_little_endian(rest.at + word, word);
    module->checksum = (uint32_t)pp_little_endian(rest.at + 2 * word, 4);
    uint64_t length = pp_little_endian(rest.at + 2 * word + 4, word);
    if (!is_plain(module->handle))
        return invalid(walk, "a module's handle is not an address");
    if (length == 0 || length > LONGEST_PATH)
        return invalid(walk, "a module's path does not have 1 to 4096 bytes");
    if (length > rest.len - fixed)
        return 0;
    module->path = pp_slice(rest, fixed, fixed + (size_t)length);
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)module->path.at[i] < ' ')
            return invalid(walk, "a module's path has a control character");
    return fixed + module->path.len;
}

// With a constant size, reading is one instruction.
static uint64_t word_at(pp_aspt_layout layout, const char *at) {
    return layout.word == 8 ? pp_little_endian(at, 8) : pp_little_endian(at, 4);
}

pp_aspt_frame pp_aspt_frame_at(pp_aspt_layout layout, const pp_aspt_record *sample, size_t index) {
    const char *at = sample->frames + index * layout.frame_words * layout.word;
    return (pp_aspt_frame){
        .id = word_at(layout, at),
        .handle = word_at(layout, at + layout.word),
        .pc = pp_aspt_has_pc(layout) ? (uint32_t)pp_little_endian(at + 2 * layout.word, 4) : 0};
}

static bool is_valid(pp_aspt_layout layout, pp_aspt_frame frame) {
    if (frame.handle == PP_ASPT_BRIDGE)
        return frame.id == 1;
    if (frame.handle == PP_ASPT_EXTERNAL)
        return layout.frame_words == FRAME_WORDS_WITH_EXTERNALS;
    return is_plain(frame.handle) && frame.id >= LOWEST_ID && frame.id <= UINT32_MAX;
}

static size_t read_sample(pp_aspt_walk *walk, pp_str rest, pp_aspt_record *sample) {
    pp_aspt_layout layout = walk->layout;
    size_t fixed = 8 + layout.word;
    if (rest.len < fixed)
        return 0;
    sample->thread = (uint32_t)pp_little_endian(rest.at, 4);
    sample->status = (uint32_t)pp_little_endian(rest.at + 4, 4);
    uint64_t depth = pp_little_endian(rest.at + 8, layout.word);
    if (sample->status > LAST_STATUS)
        return invalid(walk, "a sample's thread status is not 0, 1 or 2");
    if (depth == 0 || depth > PP_ASPT_MAX_DEPTH)
        return invalid(walk, "a sample does not have 1 to 100 frames");
    sample->depth = (size_t)depth;
    sample->frames = rest.at + fixed;
    size_t size = fixed + sample->depth * layout.frame_words * layout.word;
    if (size > rest.len)
        return 0;
    for (size_t i = 0; i < depth; i++)
        if (!is_valid(layout, pp_aspt_frame_at(layout, sample, i)))
            return invalid(walk, "a sample has a frame that cannot be a method");
    return size;
}

bool pp_aspt_next(pp_aspt_walk *walk, pp_aspt_record *record) {
    pp_str rest = pp_skip(walk->data, walk->at);
    size_t word = walk->layout.word;
    walk->end = rest.len > 0 ? PP_ASPT_CUT : PP_ASPT_CLEAN;
    record->is_module = rest.len >= word && pp_little_endian(rest.at, word) == MODULE_MARKER;
    size_t size = (record->is_module ? read_module : read_sample)(walk, rest, record);
    walk->at += size;
    walk->count += size > 0;
    return size > 0;
}

pp_aspt_walk pp_aspt_best_walk(pp_str data) {
    pp_aspt_walk best = {0};
    for (size_t i = 0; i < PP_COUNT(layouts); i++) {
        pp_aspt_walk walk = {data, .layout = layouts[i]};
        for (pp_aspt_record record; pp_aspt_next(&walk, &record);)
            continue;
        if (i == 0 || walk.count > best.count || (walk.count == best.count && walk.end > best.end))
            best = walk;
    }
    return best;
}
