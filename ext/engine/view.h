// Finding or making the view that a table's arguments select.
#ifndef PP_EXT_ENGINE_VIEW_H
#define PP_EXT_ENGINE_VIEW_H

#include "tables/table.h"

// `wanted` has the table, the connection, the held sources and what was given, which it may borrow.
// NULL on failure, with an error that names the source.
pp_view *pp_enter_view(const pp_view *wanted);

// For each that was entered, while its sources are still held.
void pp_leave_view(pp_view *view);

// Names the view's source in the context's error, if there is one.
void pp_blame_view(const pp_view *view);

#endif
