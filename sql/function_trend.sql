-- What does :function cost in each file of a folder?
-- The rows are in path order. A file without the function gives 0. One that does not load, or lacks
-- the sample type, gives NULL and its error.
--
-- :files        required  a glob, or one path
-- :function     required  its whole name, as in pprof_top
-- :sample_type  optional  each file's default if unset
SELECT f.path,
       coalesce(top.flat, 0 * t.position) AS flat,
       round(coalesce(top.flat_pct, 0 * t.position), 1) AS flat_pct,
       coalesce(top.cum, 0 * t.position) AS cum,
       round(coalesce(top.cum_pct, 0 * t.position), 1) AS cum_pct,
       t.unit,
       CASE WHEN t.position IS NULL THEN coalesce(f.error, f.path || ': no such sample type') END AS error
FROM pprof_files(CASE WHEN :files IS NULL THEN pprof_raise('parameter :files is not set')
                      WHEN :function IS NULL THEN pprof_raise('parameter :function is not set')
                      WHEN EXISTS (SELECT 1 FROM pprof_files(:files)) THEN :files
                      ELSE pprof_raise(pprof_error(:files)) END) AS f
-- Where there is an error, t has no row, and 0 * t.position is NULL.
LEFT JOIN pprof_sample_types(CASE WHEN f.error IS NULL THEN f.path END) AS t
  ON t.position = (SELECT min(position) FROM pprof_sample_types(t.profile)
                   WHERE coalesce(:sample_type IN (type, position), is_default))
LEFT JOIN pprof_top(t.profile, t.position) AS top ON top.name = :function
ORDER BY f.path;
