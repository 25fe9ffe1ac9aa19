#include "tables/list.h"

const pp_table *const pp_tables[] = {
    &pp_sample_types_table, &pp_samples_table, &pp_locations_table, &pp_functions_table,
    &pp_meta_table,         &pp_lines_table,   &pp_mappings_table,  &pp_labels_table,
    &pp_files_table,        &pp_frames_table,  &pp_stacks_table,    &pp_top_table,
    &pp_edges_table,        &pp_tree_table,    &pp_diff_table,      &pp_info_table,
    &pp_top_by_table,       &pp_totals_table,  &pp_tags_table,      &pp_timeline_table,
    &pp_compare_table,      &pp_causes_table,  &pp_changes_table,   &pp_runs_table,
    &pp_source_table,       &pp_help_table,    &pp_warnings_table,  NULL,
};
