-- Who calls :function, what does it cost by itself, and what does it call?
-- pct is of its cumulative cost. Its calls to itself are left out.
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
), target AS (
  SELECT name, flat, cum, unit FROM wanted CROSS JOIN pprof_top(source, :sample_type) WHERE name = :function
), neighbours AS (
  SELECT 1 AS place, 'caller' AS role, caller AS name, value
  FROM wanted CROSS JOIN pprof_edges(source, :sample_type) WHERE callee = :function
  UNION ALL
  SELECT 2, 'self', name, flat FROM target
  UNION ALL
  SELECT 3, 'callee', callee, value
  FROM wanted CROSS JOIN pprof_edges(source, :sample_type) WHERE caller = :function
)
SELECT role, neighbours.name, value, round(100.0 * value / cum, 1) AS pct, unit
FROM target CROSS JOIN neighbours
ORDER BY place, abs(value) DESC, neighbours.name;
