-- Did any function's share grow by more than :max_points between two profiles?
-- If so, flat or cumulative, or if either profile is empty or missing, the statement fails and the
-- shell exits with status 1. It cannot tell noise from change, a share grows when the rest gets
-- faster, and an even slowdown changes no share. regression_test.sql has none of these faults.
--
-- :base         required  the earlier profile: a path, a glob or a BLOB
-- :profile      required  the later one
-- :max_points   optional  the growth allowed, in percentage points; 5 if unset
-- :sample_type  optional  the profile's default if unset
WITH changes AS (
  SELECT *, round(max(flat_pct - base_flat_pct, cum_pct - base_cum_pct), 6) AS points
  FROM pprof_diff(coalesce(:base, pprof_raise('parameter :base is not set')),
                  coalesce(:profile, pprof_raise('parameter :profile is not set')), :sample_type)
), regressions AS (
  SELECT printf('  %s: flat %.1f%% -> %.1f%%, cum %.1f%% -> %.1f%%',
                name, base_flat_pct, flat_pct, base_cum_pct, cum_pct) || char(10) AS line
  FROM changes
  WHERE points > CAST(coalesce(:max_points, 5) AS REAL)
  ORDER BY points DESC, name
  LIMIT 10
), verdict AS (
  SELECT max(points) AS points,
         CASE WHEN total(base_cum <> 0) = 0 THEN ':base has no samples'
              WHEN total(cum <> 0) = 0 THEN ':profile has no samples'
              ELSE (SELECT 'these grew most' || char(10) || group_concat(line, '') FROM regressions)
         END AS failure
  FROM changes
)
SELECT coalesce(pprof_raise('regression gate failed: ' || failure), 'passed') AS gate,
       round(points, 1) AS most_points
FROM verdict;
