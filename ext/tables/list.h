// Every table.
#ifndef PP_EXT_TABLES_LIST_H
#define PP_EXT_TABLES_LIST_H

#include "tables/table.h"

extern const pp_table pp_sample_types_table;
extern const pp_table pp_samples_table;
extern const pp_table pp_locations_table;
extern const pp_table pp_functions_table;
extern const pp_table pp_meta_table;
extern const pp_table pp_lines_table;
extern const pp_table pp_mappings_table;
extern const pp_table pp_labels_table;
extern const pp_table pp_files_table;
extern const pp_table pp_frames_table;
extern const pp_table pp_stacks_table;
extern const pp_table pp_top_table;
extern const pp_table pp_edges_table;
extern const pp_table pp_tree_table;
extern const pp_table pp_diff_table;
extern const pp_table pp_info_table;
extern const pp_table pp_top_by_table;
extern const pp_table pp_totals_table;
extern const pp_table pp_tags_table;
extern const pp_table pp_timeline_table;
extern const pp_table pp_compare_table;
extern const pp_table pp_causes_table;
extern const pp_table pp_changes_table;
extern const pp_table pp_runs_table;
extern const pp_table pp_source_table;
extern const pp_table pp_help_table;
extern const pp_table pp_warnings_table;

// Ends with NULL.
extern const pp_table *const pp_tables[];

#endif
