// The fields that we use of opentelemetry.proto.profiles.v1development, as of v1.10 and v1.11.
#ifndef PP_READ_OTLP_MESSAGES_H
#define PP_READ_OTLP_MESSAGES_H

#include "parse/protobuf.h"

extern const pp_message pp_otlp_data_message;
enum { PP_OTLP_DATA_RESOURCES = 1, PP_OTLP_DATA_DICTIONARY };

extern const pp_message pp_otlp_resource_profiles_message;
enum { PP_OTLP_RESOURCE = 1, PP_OTLP_SCOPES };

extern const pp_message pp_otlp_resource_message;
enum { PP_OTLP_RESOURCE_ATTRIBUTES = 1 };

extern const pp_message pp_otlp_scope_message;
enum { PP_OTLP_SCOPE_PROFILES = 2 };

extern const pp_message pp_otlp_profile_message;
enum {
    PP_OTLP_PROFILE_TYPE = 1,
    PP_OTLP_PROFILE_SAMPLES,
    PP_OTLP_PROFILE_TIME,
    PP_OTLP_PROFILE_DURATION,
    PP_OTLP_PROFILE_PERIOD_TYPE,
    PP_OTLP_PROFILE_PERIOD,
    PP_OTLP_PROFILE_ATTRIBUTES = 11
};

extern const pp_message pp_otlp_type_message;
enum { PP_OTLP_TYPE_NAME = 1, PP_OTLP_TYPE_UNIT };

extern const pp_message pp_otlp_sample_message;
enum {
    PP_OTLP_SAMPLE_STACK = 1,
    PP_OTLP_SAMPLE_ATTRIBUTES,
    PP_OTLP_SAMPLE_LINK,
    PP_OTLP_SAMPLE_VALUES,
    PP_OTLP_SAMPLE_TIMES
};

extern const pp_message pp_otlp_dictionary_message;
enum {
    PP_OTLP_MAPPINGS = 1,
    PP_OTLP_LOCATIONS,
    PP_OTLP_FUNCTIONS,
    PP_OTLP_LINKS,
    PP_OTLP_STRINGS,
    PP_OTLP_ATTRIBUTES,
    PP_OTLP_STACKS
};

extern const pp_message pp_otlp_stack_message;
enum { PP_OTLP_STACK_LOCATIONS = 1 };

extern const pp_message pp_otlp_location_message;
enum { PP_OTLP_LOCATION_MAPPING = 1, PP_OTLP_LOCATION_ADDRESS, PP_OTLP_LOCATION_LINES };

extern const pp_message pp_otlp_line_message;
enum { PP_OTLP_LINE_FUNCTION = 1, PP_OTLP_LINE_NUMBER, PP_OTLP_LINE_COLUMN };

extern const pp_message pp_otlp_function_message;
enum {
    PP_OTLP_FUNCTION_NAME = 1,
    PP_OTLP_FUNCTION_SYSTEM_NAME,
    PP_OTLP_FUNCTION_FILENAME,
    PP_OTLP_FUNCTION_START_LINE
};

extern const pp_message pp_otlp_mapping_message;
enum {
    PP_OTLP_MAPPING_START = 1,
    PP_OTLP_MAPPING_LIMIT,
    PP_OTLP_MAPPING_OFFSET,
    PP_OTLP_MAPPING_FILENAME,
    PP_OTLP_MAPPING_ATTRIBUTES
};

extern const pp_message pp_otlp_link_message;
enum { PP_OTLP_LINK_TRACE = 1, PP_OTLP_LINK_SPAN };

extern const pp_message pp_otlp_attribute_message;
enum { PP_OTLP_ATTRIBUTE_KEY = 1, PP_OTLP_ATTRIBUTE_VALUE, PP_OTLP_ATTRIBUTE_UNIT };

extern const pp_message pp_otlp_pair_message;
enum { PP_OTLP_PAIR_KEY = 1, PP_OTLP_PAIR_VALUE, PP_OTLP_PAIR_KEY_INDEX };

extern const pp_message pp_otlp_value_message;
enum {
    PP_OTLP_VALUE_STRING = 1,
    PP_OTLP_VALUE_BOOL,
    PP_OTLP_VALUE_INT,
    PP_OTLP_VALUE_DOUBLE,
    PP_OTLP_VALUE_ARRAY,
    PP_OTLP_VALUE_PAIRS,
    PP_OTLP_VALUE_BYTES,
    PP_OTLP_VALUE_STRING_INDEX
};

#endif
