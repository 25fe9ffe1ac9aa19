#include "read/otlp/messages.h"

const pp_message pp_otlp_data_message = {
    "ProfilesData",
    {
        [PP_OTLP_DATA_RESOURCES] = {"resource_profiles", PP_NESTED},
        [PP_OTLP_DATA_DICTIONARY] = {"dictionary", PP_NESTED},
    },
};

const pp_message pp_otlp_resource_profiles_message = {
    "ResourceProfiles",
    {
        [PP_OTLP_RESOURCE] = {"resource", PP_NESTED},
        [PP_OTLP_SCOPES] = {"scope_profiles", PP_NESTED},
    },
};

const pp_message pp_otlp_resource_message = {
    "Resource",
    {
        [PP_OTLP_RESOURCE_ATTRIBUTES] = {"attributes", PP_NESTED},
    },
};

const pp_message pp_otlp_scope_message = {
    "ScopeProfiles",
    {
        [PP_OTLP_SCOPE_PROFILES] = {"profiles", PP_NESTED},
    },
};

const pp_message pp_otlp_profile_message = {
    "Profile",
    {
        [PP_OTLP_PROFILE_TYPE] = {"sample_type", PP_NESTED},
        [PP_OTLP_PROFILE_SAMPLES] = {"samples", PP_NESTED},
        [PP_OTLP_PROFILE_TIME] = {"time_unix_nano", PP_FIXED64},
        [PP_OTLP_PROFILE_DURATION] = {"duration_nano", PP_SCALAR},
        [PP_OTLP_PROFILE_PERIOD_TYPE] = {"period_type", PP_NESTED},
        [PP_OTLP_PROFILE_PERIOD] = {"period", PP_SCALAR},
        [PP_OTLP_PROFILE_ATTRIBUTES] = {"attribute_indices", PP_NUMBERS},
    },
};

const pp_message pp_otlp_type_message = {
    "ValueType",
    {
        [PP_OTLP_TYPE_NAME] = {"type_strindex", PP_SCALAR},
        [PP_OTLP_TYPE_UNIT] = {"unit_strindex", PP_SCALAR},
    },
};

const pp_message pp_otlp_sample_message = {
    "Sample",
    {
        [PP_OTLP_SAMPLE_STACK] = {"stack_index", PP_SCALAR},
        [PP_OTLP_SAMPLE_ATTRIBUTES] = {"attribute_indices", PP_NUMBERS},
        [PP_OTLP_SAMPLE_LINK] = {"link_index", PP_SCALAR},
        [PP_OTLP_SAMPLE_VALUES] = {"values", PP_NUMBERS},
        [PP_OTLP_SAMPLE_TIMES] = {"timestamps_unix_nano", PP_FIXED64 | PP_NESTED},
    },
};

const pp_message pp_otlp_dictionary_message = {
    "ProfilesDictionary",
    {
        [PP_OTLP_MAPPINGS] = {"mapping_table", PP_NESTED},
        [PP_OTLP_LOCATIONS] = {"location_table", PP_NESTED},
        [PP_OTLP_FUNCTIONS] = {"function_table", PP_NESTED},
        [PP_OTLP_LINKS] = {"link_table", PP_NESTED},
        [PP_OTLP_STRINGS] = {"string_table", PP_NESTED},
        [PP_OTLP_ATTRIBUTES] = {"attribute_table", PP_NESTED},
        [PP_OTLP_STACKS] = {"stack_table", PP_NESTED},
    },
};

const pp_message pp_otlp_stack_message = {
    "Stack",
    {
        [PP_OTLP_STACK_LOCATIONS] = {"location_indices", PP_NUMBERS},
    },
};

const pp_message pp_otlp_location_message = {
    "Location",
    {
        [PP_OTLP_LOCATION_MAPPING] = {"mapping_index", PP_SCALAR},
        [PP_OTLP_LOCATION_ADDRESS] = {"address", PP_SCALAR},
        [PP_OTLP_LOCATION_LINES] = {"lines", PP_NESTED},
    },
};

const pp_message pp_otlp_line_message = {
    "Line",
    {
        [PP_OTLP_LINE_FUNCTION] = {"function_index", PP_SCALAR},
        [PP_OTLP_LINE_NUMBER] = {"line", PP_SCALAR},
        [PP_OTLP_LINE_COLUMN] = {"column", PP_SCALAR},
    },
};

const pp_message pp_otlp_function_message = {
    "Function",
    {
        [PP_OTLP_FUNCTION_NAME] = {"name_strindex", PP_SCALAR},
        [PP_OTLP_FUNCTION_SYSTEM_NAME] = {"system_name_strindex", PP_SCALAR},
        [PP_OTLP_FUNCTION_FILENAME] = {"filename_strindex", PP_SCALAR},
        [PP_OTLP_FUNCTION_START_LINE] = {"start_line", PP_SCALAR},
    },
};

const pp_message pp_otlp_mapping_message = {
    "Mapping",
    {
        [PP_OTLP_MAPPING_START] = {"memory_start", PP_SCALAR},
        [PP_OTLP_MAPPING_LIMIT] = {"memory_limit", PP_SCALAR},
        [PP_OTLP_MAPPING_OFFSET] = {"file_offset", PP_SCALAR},
        [PP_OTLP_MAPPING_FILENAME] = {"filename_strindex", PP_SCALAR},
        [PP_OTLP_MAPPING_ATTRIBUTES] = {"attribute_indices", PP_NUMBERS},
    },
};

const pp_message pp_otlp_link_message = {
    "Link",
    {
        [PP_OTLP_LINK_TRACE] = {"trace_id", PP_NESTED},
        [PP_OTLP_LINK_SPAN] = {"span_id", PP_NESTED},
    },
};

const pp_message pp_otlp_attribute_message = {
    "KeyValueAndUnit",
    {
        [PP_OTLP_ATTRIBUTE_KEY] = {"key_strindex", PP_SCALAR},
        [PP_OTLP_ATTRIBUTE_VALUE] = {"value", PP_NESTED},
        [PP_OTLP_ATTRIBUTE_UNIT] = {"unit_strindex", PP_SCALAR},
    },
};

const pp_message pp_otlp_pair_message = {
    "KeyValue",
    {
        [PP_OTLP_PAIR_KEY] = {"key", PP_NESTED},
        [PP_OTLP_PAIR_VALUE] = {"value", PP_NESTED},
        [PP_OTLP_PAIR_KEY_INDEX] = {"key_strindex", PP_SCALAR},
    },
};

const pp_message pp_otlp_value_message = {
    "AnyValue",
    {
        [PP_OTLP_VALUE_STRING] = {"string_value", PP_NESTED},
        [PP_OTLP_VALUE_BOOL] = {"bool_value", PP_SCALAR},
        [PP_OTLP_VALUE_INT] = {"int_value", PP_SCALAR},
        [PP_OTLP_VALUE_DOUBLE] = {"double_value", PP_FIXED64},
        [PP_OTLP_VALUE_ARRAY] = {"array_value", PP_NESTED},
        [PP_OTLP_VALUE_PAIRS] = {"kvlist_value", PP_NESTED},
        [PP_OTLP_VALUE_BYTES] = {"bytes_value", PP_NESTED},
        [PP_OTLP_VALUE_STRING_INDEX] = {"string_value_strindex", PP_SCALAR},
    },
};
