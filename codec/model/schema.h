// The old name of model/proto_fields.h.
#include "model/proto_fields.h"
#include "parse/protobuf.h"
