-- What was the program doing in each second, when it was not idle?
-- The intervals of timeline, without the stacks that have an idle frame, such as Node's (idle).
-- `second` still counts from the start of the recording, and an interval that was all idle is a row of 0.
--
-- :profile      required  a path, glob, list or BLOB, whose samples have the label timestamp
-- :idle         optional  RE2, for the frames that mean idle; those of V8, Firefox, GHC and Linux if unset
-- :seconds      optional  the length of an interval; 1 if unset
-- :sample_type  optional  the profile's default if unset
WITH RECURSIVE times AS (
  SELECT width, min(min_num) AS first, max(min_num) AS last, unit
  FROM (SELECT max(1, CAST(round(1e9 * coalesce(pprof_check_number(':seconds', :seconds, 'positive'), 1)) AS INTEGER)) AS width)
  CROSS JOIN pprof_totals(coalesce(:profile, pprof_raise('parameter :profile is not set')), 'timestamp', :sample_type, width)
), clock AS (
  SELECT CASE WHEN (last - first) / width > 1e6 THEN pprof_raise('parameter :seconds gives over a million intervals')
              -- The header's start counts only if it is on the samples' clock.
              ELSE coalesce((SELECT time_nanos FROM pprof_info(:profile)
                             WHERE first - time_nanos BETWEEN 0 AND min(duration_nanos, 1e6 * width)), first)
         END AS start, width, unit
  FROM times LIMIT 1
), costs AS (
  SELECT (label - start) / width AS slot, costs.total, abs_total, hottest, flat
  FROM clock
  CROSS JOIN pprof_info(pprof_filter(:profile, 'demangle', coalesce('ignore=' || :idle, 'noidle'))) AS busy
  CROSS JOIN pprof_totals(
    CASE WHEN :idle NOT NULL AND busy.samples = (SELECT samples FROM pprof_info(:profile))
           THEN pprof_raise('parameter :idle matches no stack')
         WHEN EXISTS (SELECT 1 FROM pprof_labels(busy.profile) WHERE key = 'timestamp') THEN busy.profile END,
    'timestamp', :sample_type, width, start) AS costs
  WHERE label NOT NULL OR abs_total > 0
), slots(slot) AS (
  SELECT 0
  UNION ALL
  SELECT slot + 1 FROM slots WHERE slot < (SELECT max((label - start) / width) FROM clock
                                           CROSS JOIN pprof_totals(:profile, 'timestamp', :sample_type, width, start))
)
SELECT slot * (SELECT width FROM clock) / 1e9 AS second, sum(total) AS total, (SELECT unit FROM clock) AS unit,
       max(hottest) AS hottest, round(100.0 * sum(flat) / sum(abs_total), 1) AS flat_pct
FROM (SELECT * FROM costs UNION ALL SELECT slot, 0, 0, NULL, 0 FROM slots)
GROUP BY slot
ORDER BY slot;
