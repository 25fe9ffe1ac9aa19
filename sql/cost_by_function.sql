-- What does each function cost?
-- These are the rows of hot_functions as plain numbers. flat is the cost of its own code, and cum
-- includes what it calls.
--
-- :profile      required  a path, glob, list or BLOB
-- :sample_type  optional  the profile's default if unset
-- :limit        optional  the most rows to return; all if unset or -1
SELECT name, flat, round(flat_pct, 1) AS flat_pct, cum, round(cum_pct, 1) AS cum_pct, unit
FROM pprof_top(pprof_readable(coalesce(:profile, pprof_raise('parameter :profile is not set'))), :sample_type)
LIMIT coalesce(pprof_check_number(':limit', :limit, 'limit'), -1);
