#include "read/proto/messages.h"

const pp_message pp_profile_message = {
    "Profile",
    {
        [PP_PROFILE_SAMPLE_TYPE] = {"sample_type", PP_NESTED},
        [PP_PROFILE_SAMPLE] = {"sample", PP_NESTED},
        [PP_PROFILE_MAPPING] = {"mapping", PP_NESTED},
        [PP_PROFILE_LOCATION] = {"location", PP_NESTED},
        [PP_PROFILE_FUNCTION] = {"function", PP_NESTED},
        [PP_PROFILE_STRING_TABLE] = {"string_table", PP_NESTED},
        [PP_PROFILE_DROP_FRAMES] = {"drop_frames", PP_SCALAR},
        [PP_PROFILE_KEEP_FRAMES] = {"keep_frames", PP_SCALAR},
        [PP_PROFILE_TIME_NANOS] = {"time_nanos", PP_SCALAR},
        [PP_PROFILE_DURATION_NANOS] = {"duration_nanos", PP_SCALAR},
        [PP_PROFILE_PERIOD_TYPE] = {"period_type", PP_NESTED},
        [PP_PROFILE_PERIOD] = {"period", PP_SCALAR},
        [PP_PROFILE_COMMENT] = {"comment", PP_NUMBERS},
        [PP_PROFILE_DEFAULT_SAMPLE_TYPE] = {"default_sample_type", PP_SCALAR},
        [PP_PROFILE_DOC_URL] = {"doc_url", PP_SCALAR},
    },
};

const pp_message pp_value_type_message = {
    "ValueType",
    {
        [PP_VALUE_TYPE_TYPE] = {"type", PP_SCALAR},
        [PP_VALUE_TYPE_UNIT] = {"unit", PP_SCALAR},
    },
};

const pp_message pp_sample_message = {
    "Sample",
    {
        [PP_SAMPLE_LOCATION_ID] = {"location_id", PP_NUMBERS},
        [PP_SAMPLE_VALUE] = {"value", PP_NUMBERS},
        [PP_SAMPLE_LABEL] = {"label", PP_NESTED},
    },
};

const pp_message pp_label_message = {
    "Label",
    {
        [PP_LABEL_KEY] = {"key", PP_SCALAR},
        [PP_LABEL_STR] = {"str", PP_SCALAR},
        [PP_LABEL_NUM] = {"num", PP_SCALAR},
        [PP_LABEL_NUM_UNIT] = {"num_unit", PP_SCALAR},
    },
};

const pp_message pp_mapping_message = {
    "Mapping",
    {
        [PP_MAPPING_ID] = {"id", PP_SCALAR},
        [PP_MAPPING_MEMORY_START] = {"memory_start", PP_SCALAR},
        [PP_MAPPING_MEMORY_LIMIT] = {"memory_limit", PP_SCALAR},
        [PP_MAPPING_FILE_OFFSET] = {"file_offset", PP_SCALAR},
        [PP_MAPPING_FILENAME] = {"filename", PP_SCALAR},
        [PP_MAPPING_BUILD_ID] = {"build_id", PP_SCALAR},
        [PP_MAPPING_HAS_FUNCTIONS] = {"has_functions", PP_SCALAR},
        [PP_MAPPING_HAS_FILENAMES] = {"has_filenames", PP_SCALAR},
        [PP_MAPPING_HAS_LINE_NUMBERS] = {"has_line_numbers", PP_SCALAR},
        [PP_MAPPING_HAS_INLINE_FRAMES] = {"has_inline_frames", PP_SCALAR},
    },
};

const pp_message pp_location_message = {
    "Location",
    {
        [PP_LOCATION_ID] = {"id", PP_SCALAR},
        [PP_LOCATION_MAPPING_ID] = {"mapping_id", PP_SCALAR},
        [PP_LOCATION_ADDRESS] = {"address", PP_SCALAR},
        [PP_LOCATION_LINE] = {"line", PP_NESTED},
        [PP_LOCATION_IS_FOLDED] = {"is_folded", PP_SCALAR},
    },
};

const pp_message pp_line_message = {
    "Line",
    {
        [PP_LINE_FUNCTION_ID] = {"function_id", PP_SCALAR},
        [PP_LINE_LINE] = {"line", PP_SCALAR},
        [PP_LINE_COLUMN] = {"column", PP_SCALAR},
    },
};

const pp_message pp_function_message = {
    "Function",
    {
        [PP_FUNCTION_ID] = {"id", PP_SCALAR},
        [PP_FUNCTION_NAME] = {"name", PP_SCALAR},
        [PP_FUNCTION_SYSTEM_NAME] = {"system_name", PP_SCALAR},
        [PP_FUNCTION_FILENAME] = {"filename", PP_SCALAR},
        [PP_FUNCTION_START_LINE] = {"start_line", PP_SCALAR},
    },
};
