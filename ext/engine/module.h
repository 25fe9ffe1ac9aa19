// The one virtual-table module, which serves every table from its descriptor.
#ifndef PP_EXT_ENGINE_MODULE_H
#define PP_EXT_ENGINE_MODULE_H

#include "sources/connection.h"

// Returns SQLite's code.
int pp_register_tables(pp_connection *connection);

#endif
