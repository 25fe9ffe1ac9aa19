-- Which functions began to cost more, or less, and when?
-- Each file is one run, and is placed by the time at which it was recorded. A row is the cause of a
-- sudden change, the earliest first; `since` and `source` are those of the first run that shows it.
-- With :at, the rows are instead all that differ between the runs before and after that time, the most
-- certain first, and a file without a time is left out.
--
-- :files        required  a glob or list of profiles that were taken at intervals; ten or more without :at
-- :at           optional  a time such as 2026-03-01 14:00, in UTC unless it ends in an offset
-- :minutes      optional  how far to look on each side of :at; 60 if unset
-- :sample_type  optional  the profiles' default if unset
-- :measure      optional  with :at, cum if unset, or flat; cum_pct or flat_pct for runs of different lengths
-- :limit        optional  the most rows to return; all if unset or -1
WITH files AS (
  SELECT path, error,
         time_nanos / 1e9 - strftime('%s', :at) - (strftime('%f', :at) - strftime('%S', :at)) AS seconds_after
  FROM pprof_files(CASE WHEN :at IS NULL THEN NULL
                        WHEN strftime('%s', :at) IS NULL
                             OR date(substr(:at, 1, 10), '+0 days') IS NOT substr(:at, 1, 10)
                          THEN pprof_raise('parameter :at is not a time such as 2026-03-01 14:00')
                        ELSE :files END)
), runs AS (
  SELECT path, seconds_after >= 0 AS is_after
  FROM files
  WHERE coalesce(pprof_raise(error), abs(seconds_after) <=
                 60 * coalesce(pprof_check_number(':minutes', :minutes, 'positive'), 60))
)
SELECT name, verdict, round(base_mean, 2) AS before, round(mean, 2) AS after,
       round(100 * (mean - base_mean) / base_mean, 1) AS delta_pct, unit,
       datetime(time_nanos / 1000000000, 'unixepoch') AS since, source
FROM pprof_changes(CASE WHEN :files IS NULL THEN pprof_raise('parameter :files is not set')
                        WHEN :at IS NULL THEN :files END, :sample_type, NULL /* or :filters */)
UNION ALL
SELECT name, verdict, round(base_mean, 2), round(mean, 2), round(delta_pct, 1), unit, datetime(:at), NULL
FROM pprof_compare(
  CASE WHEN :at NOT NULL THEN
    (SELECT CASE WHEN count(*) >= 2 THEN json_group_array(path)
                 ELSE pprof_raise('fewer than two of the profiles are from just before ' || :at) END
     FROM runs WHERE NOT is_after) END,
  CASE WHEN :at NOT NULL THEN
    (SELECT CASE WHEN count(*) >= 2 THEN json_group_array(path)
                 ELSE pprof_raise('fewer than two of the profiles are from just after ' || :at) END
     FROM runs WHERE is_after) END,
  :sample_type, :measure, NULL /* or :filters */)
WHERE verdict <> 'unclear'
LIMIT coalesce(pprof_check_number(':limit', :limit, 'limit'), -1);
