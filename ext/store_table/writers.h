// Whether an insert may come from a database's own code, which must not make us read a file.
// SQLite does not say who is inserting, and before 3.40 its flags do not keep triggers out.
#ifndef PP_EXT_STORE_TABLE_WRITERS_H
#define PP_EXT_STORE_TABLE_WRITERS_H

#include "shadow/sql.h"

// Returns why the insert might not be the user's own, as a clause in `pool`; or else nothing.
// The flag starts false, and spares later calls the search of a schema that has not changed.
pp_str pp_doubt_writer(pp_pool *pool, pp_shadow *shadow, bool *is_schema_cleared);

#endif
