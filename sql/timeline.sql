-- What was the program doing in each second?
-- A row for each interval, with its cost and its hottest function. `second` counts from the start of
-- the recording, whatever the sample type, and is NULL for the samples without a time.
-- To leave idle frames out, such as Node's (idle), give the command --noidle or --ignore, or Python
-- idle=False. In SQL, give pprof_filter(profile, 'noidle') as :profile.
--
-- :profile      required  a path, glob, list or BLOB, whose samples have times
-- :seconds      optional  the length of an interval; 1 if unset
-- :key          optional  the label that holds the time, in nanoseconds; timestamp if unset
-- :sample_type  optional  the profile's default if unset
WITH RECURSIVE wanted AS (
  SELECT CASE WHEN :profile IS NULL THEN pprof_raise('parameter :profile is not set')
              WHEN EXISTS (SELECT 1 FROM pprof_labels(:profile) WHERE key = coalesce(:key, 'timestamp'))
                THEN CAST(coalesce(:key, 'timestamp') AS TEXT)
              ELSE pprof_check_name(':key', coalesce(:key, 'timestamp'),
                                    (SELECT json_group_array(DISTINCT key) FROM pprof_labels(:profile)))
         END AS time_key,
         max(1, CAST(round(1e9 * coalesce(pprof_check_number(':seconds', :seconds, 'positive'), 1)) AS INTEGER)) AS width
), times AS (
  SELECT time_key, width, min(min_num) AS first, max(min_num) AS last, max(num_unit) AS time_unit,
         max(unit) AS unit, max(typeof(label) = 'text') AS has_text
  FROM wanted CROSS JOIN pprof_totals(:profile, time_key, :sample_type, width)
), clock AS (
  SELECT CASE WHEN has_text THEN pprof_raise('parameter :key: the label holds text or lists, not times')
              WHEN time_unit NOT IN ('nanoseconds', 'ns') THEN pprof_raise('parameter :key: the label is in ' || time_unit)
              WHEN (last - first) / width > 1e6 THEN pprof_raise('parameter :seconds gives over a million intervals')
              -- The header's start counts only if it is on the samples' clock.
              ELSE coalesce((SELECT time_nanos FROM pprof_info(:profile)
                             WHERE first - time_nanos BETWEEN 0 AND min(duration_nanos, 1e6 * width)), first)
         END AS start, time_key, width, unit
  FROM times LIMIT 1
), costs AS (
  -- The command's filters apply only here, so they do not move the intervals. They may leave no time at all.
  SELECT (label - start) / width AS slot, total, abs_total, hottest, flat
  FROM clock CROSS JOIN pprof_totals(
    (SELECT profile FROM pprof_labels(:profile /* or :filtered */) WHERE key = time_key), time_key, :sample_type, width, start)
  WHERE label NOT NULL OR abs_total > 0
), slots(slot) AS (
  SELECT 0
  UNION ALL
  SELECT slot + 1 FROM slots
  WHERE slot < (SELECT max((label - start) / width) FROM clock CROSS JOIN pprof_totals(:profile, time_key, :sample_type, width, start))
)
SELECT slot * (SELECT width FROM wanted) / 1e9 AS second, sum(total) AS total, (SELECT unit FROM clock) AS unit,
       max(hottest) AS hottest, round(100.0 * sum(flat) / sum(abs_total), 1) AS flat_pct
FROM (SELECT * FROM costs UNION ALL SELECT slot, 0, 0, NULL, 0 FROM slots)
GROUP BY slot
ORDER BY slot;
