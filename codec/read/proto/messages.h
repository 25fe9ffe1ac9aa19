// The eight messages of profile.proto.
#ifndef PP_READ_PROTO_MESSAGES_H
#define PP_READ_PROTO_MESSAGES_H

#include "model/proto_fields.h"
#include "parse/protobuf.h"

extern const pp_message pp_profile_message, pp_value_type_message, pp_sample_message,
    pp_label_message, pp_mapping_message, pp_location_message, pp_line_message, pp_function_message;

#endif
