// pprof_mappings: the binaries and libraries that addresses lie in.
#include "tables/list.h"

enum {
    MAPPING_ID,
    MEMORY_START,
    MEMORY_LIMIT,
    FILE_OFFSET,
    FILENAME,
    BUILD_ID,
    HAS_FUNCTIONS,
    HAS_FILENAMES,
    HAS_LINE_NUMBERS,
    HAS_INLINE_FRAMES
};

static void open_mappings(pp_view *view) {
    view->rows = view->profile->mappings.len;
}

static pp_cell mappings_cell(pp_view *view, size_t row, int column, pp_buffer *scratch) {
    const pp_mapping *mapping = &view->profile->mappings.at[row];
    switch (column) {
    case MAPPING_ID:
        return pp_unsigned_cell(mapping->id);
    case MEMORY_START:
        return pp_unsigned_cell(mapping->memory_start);
    case MEMORY_LIMIT:
        return pp_unsigned_cell(mapping->memory_limit);
    case FILE_OFFSET:
        return pp_unsigned_cell(mapping->file_offset);
    case FILENAME:
        return pp_string_cell(view, scratch, mapping->filename);
    case BUILD_ID:
        return pp_string_cell(view, scratch, mapping->build_id);
    case HAS_FUNCTIONS:
        return pp_integer_cell(mapping->has_functions);
    case HAS_FILENAMES:
        return pp_integer_cell(mapping->has_filenames);
    case HAS_LINE_NUMBERS:
        return pp_integer_cell(mapping->has_line_numbers);
    default: // HAS_INLINE_FRAMES
        return pp_integer_cell(mapping->has_inline_frames);
    }
}

const pp_table pp_mappings_table = {
    .name = "pprof_mappings",
    .summary = "The binaries and libraries that addresses lie in.",
    .example = "SELECT filename, build_id FROM pprof_mappings('cpu.pb.gz')",
    .arguments = {&pp_profile_argument},
    .columns =
        {
            [MAPPING_ID] = {"mapping_id", PP_INTEGER, PP_BY_UNIQUE_ID},
            [MEMORY_START] = {"memory_start", PP_INTEGER, PP_BY_VALUE},
            [MEMORY_LIMIT] = {"memory_limit", PP_INTEGER, PP_BY_VALUE},
            [FILE_OFFSET] = {"file_offset", PP_INTEGER, PP_BY_VALUE},
            [FILENAME] = {"filename", PP_TEXT, PP_BY_VALUE},
            [BUILD_ID] = {"build_id", PP_TEXT, PP_BY_VALUE},
            [HAS_FUNCTIONS] = {"has_functions", PP_INTEGER, PP_BY_VALUE},
            [HAS_FILENAMES] = {"has_filenames", PP_INTEGER, PP_BY_VALUE},
            [HAS_LINE_NUMBERS] = {"has_line_numbers", PP_INTEGER, PP_BY_VALUE},
            [HAS_INLINE_FRAMES] = {"has_inline_frames", PP_INTEGER, PP_BY_VALUE},
        },
    .open = open_mappings,
    .cell = mappings_cell,
};
