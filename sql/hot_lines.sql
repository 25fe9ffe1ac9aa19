-- Which lines of :function are hottest, with what they call?
--
-- :profile      required  a path, glob, list or BLOB
-- :function     required  its whole name, as in hot_functions or pprof_top
-- :sample_type  optional  the profile's default if unset
WITH wanted AS (
  -- A function that is named as the profile has it needs neither demangling nor the list of names.
  SELECT CASE WHEN :profile IS NULL THEN pprof_raise('parameter :profile is not set')
              WHEN EXISTS (SELECT 1 FROM pprof_functions(:profile) WHERE name = :function) THEN :profile
              WHEN EXISTS (SELECT 1 FROM pprof_functions(pprof_readable(:profile)) WHERE name = :function)
                THEN pprof_readable(:profile)
              WHEN pprof_check_name(':function', :function, (SELECT json_group_array(name) FROM (
                     SELECT name FROM pprof_top(pprof_readable(:profile), :sample_type)
                     UNION SELECT name FROM pprof_functions(pprof_readable(:profile))))) NOT NULL THEN :profile
         END AS source
)
SELECT filename, line, flat, round(flat_pct, 1) AS flat_pct, cum, round(cum_pct, 1) AS cum_pct, unit
FROM wanted CROSS JOIN pprof_top(source, :sample_type, 'lines')
WHERE name = :function
ORDER BY abs(cum) DESC, filename, line;
