-- What does :function cost in each file of a folder?
-- The rows are in path order, or in a list's own. A file without the function gives 0. One that does
-- not load, or lacks the sample type, gives NULL and its error. A function or sample type that no
-- file has is an error.
--
-- :files        required  a glob, a list or one path
-- :function     required  its whole name, as in hot_functions or pprof_top
-- :sample_type  optional  each file's default if unset
WITH trend AS (
  SELECT f.rowid AS place, f.path,
         -- Where there is an error, t has no row, and 0 * t.position is NULL.
         coalesce(top.flat, 0 * t.position) AS flat, round(coalesce(top.flat_pct, 0 * t.position), 1) AS flat_pct,
         coalesce(top.cum, 0 * t.position) AS cum, round(coalesce(top.cum_pct, 0 * t.position), 1) AS cum_pct,
         t.unit,
         CASE WHEN t.position IS NULL THEN coalesce(f.error, f.path || ': no such sample type') END AS error,
         max(f.error IS NULL) OVER () AS some_load, count(t.unit) OVER () AS with_type,
         count(top.name) OVER () AS with_function
  FROM pprof_files(CASE WHEN :files IS NULL THEN pprof_raise('parameter :files is not set')
                        WHEN :function IS NULL THEN pprof_raise('parameter :function is not set')
                        WHEN EXISTS (SELECT 1 FROM pprof_files(:files)) THEN :files
                        ELSE pprof_raise(pprof_error(:files)) END) AS f
  LEFT JOIN pprof_sample_types(CASE WHEN f.error IS NULL THEN f.path END) AS t
    ON t.position = (SELECT min(position) FROM pprof_sample_types(t.profile)
                     WHERE coalesce(:sample_type IN (type, position), is_default))
  -- A file is demangled only if that may bring out the name.
  LEFT JOIN pprof_top(CASE WHEN pprof_demangle(:function) <> :function
                                OR EXISTS (SELECT 1 FROM pprof_top(t.profile, t.position) WHERE name = :function)
                           THEN t.profile ELSE pprof_readable(t.profile) END, t.position) AS top ON top.name = :function
), good AS (
  SELECT CASE WHEN error IS NULL THEN path END AS path FROM pprof_files(:files)
)
SELECT path, flat, flat_pct, cum, cum_pct, unit, error
FROM trend
-- The files are read again only if none gave a value.
WHERE CASE WHEN with_function OR NOT some_load THEN TRUE
           WHEN NOT with_type AND :sample_type NOT NULL THEN pprof_check_name(':sample_type', :sample_type,
             (SELECT json_group_array(DISTINCT type) FROM good, pprof_sample_types(good.path)))
           ELSE pprof_check_name(':function', :function,
             (SELECT json_group_array(DISTINCT CASE name WHEN :function THEN name ELSE pprof_demangle(name) END)
              FROM good, pprof_functions(good.path))) END NOT NULL
ORDER BY place;
