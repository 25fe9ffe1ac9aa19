-- Is the new code slower than the old, by more than the noise of repeated runs?
-- If a function or the total grew, and by at least :min_pct of the base's total, the statement fails.
-- It names the causes, without their callers, and then the total. Give it five runs a side, or more,
-- that do the same work. It also fails if they cannot show that: a side has no samples, a run is cut
-- off, or they are Go benchmarks and :measure is unset. A pass gives could_hide_pct, the most growth
-- that the runs leave room for.
--
-- :base         required  the earlier runs: a glob or list with a file for each, or a BLOB with the label run
-- :profile      required  the later ones
-- :sample_type  optional  the profile's default if unset
-- :measure      optional  cum if unset, or flat; cum_pct or flat_pct if runs differ in length: no total is tested
-- :min_pct      optional  the least growth that fails, in percent of the base's total; 2 if unset
WITH changes AS (
  SELECT *, sample_type, CASE WHEN :measure IN ('cum_pct', 'flat_pct') THEN 100
                              ELSE abs(first_value(base_mean) OVER ()) END AS base_total
  FROM pprof_compare(coalesce(:base, pprof_raise('parameter :base is not set')),
                     coalesce(:profile, pprof_raise('parameter :profile is not set')),
                     :sample_type, :measure, NULL /* or :filters */)
), threshold AS (
  SELECT coalesce(pprof_check_number(':min_pct', :min_pct, 'amount'), 2) AS min_pct
), sides(side, runs) AS (
  VALUES (1, :base), (2, :profile)
), warnings(text) AS (
  SELECT value FROM sides, pprof_meta(runs) WHERE key = 'warning'
  UNION ALL
  -- A glob or list keeps only its first 100, so past those each file is asked for its own.
  SELECT path || ': ' || value
  FROM sides CROSS JOIN pprof_info(runs) AS whole
  CROSS JOIN pprof_files(CASE WHEN typeof(runs) = 'text' AND whole.warnings > 100 THEN runs END), pprof_meta(path)
  WHERE key = 'warning'
), cut_off(why) AS (
  -- These are the words in which the readers report a missing end.
  SELECT text FROM warnings,
       (VALUES ('cut off'), ('cut short'), ('is truncated'), ('unfinished'), ('incomplete'), ('no end block'))
  WHERE instr(text, column1)
  UNION ALL
  -- A program that stops early can still write a sound file.
  SELECT source || ': it has less than half the mean length and total of its side'
  FROM (SELECT source, run.total, avg(run.total) OVER its_side AS mean_total,
               1.0 * whole.duration_nanos / count(*) OVER its_side AS mean_duration
        FROM sides CROSS JOIN pprof_info(runs) AS whole
        CROSS JOIN pprof_runs(CASE typeof(runs) WHEN 'text' THEN runs END, (SELECT sample_type FROM changes)) AS run
        WINDOW its_side AS (PARTITION BY side))
  WHERE CASE WHEN 2 * total < mean_total THEN 2 * (SELECT duration_nanos FROM pprof_files(source)) < mean_duration END
), causes AS (
  SELECT *, verdict = 'grew' AND impact_pct >= min_pct AS is_regression
  FROM threshold CROSS JOIN pprof_causes(:base, :profile, :sample_type, NULL /* or :filters */)
), totals AS (
  SELECT *, verdict = 'grew' AND 100 * delta >= min_pct * base_total AS is_regression
  FROM changes, threshold
  WHERE name = '<total>'
), regressions(line) AS (
  SELECT printf('  %s: %s, which adds %.1f%%', name,
                CASE WHEN :measure IN ('cum_pct', 'flat_pct') THEN printf('%.1f%% -> %.1f%%', base_pct, pct)
                     ELSE pprof_humanize(base_mean, unit) || ' -> ' || pprof_humanize(mean, unit) END,
                impact_pct)
  FROM causes WHERE is_regression
  UNION ALL
  SELECT printf('  %s: %s -> %s, up by %s to %s (95%% interval)', name,
                pprof_humanize(base_mean, unit), pprof_humanize(mean, unit),
                pprof_humanize(delta_low, unit), pprof_humanize(delta_high, unit))
  FROM totals WHERE is_regression
), summary AS (
  SELECT max(base_runs) AS base_runs, max(runs) AS runs, max(sample_type) AS sample_type,
         round(max(max(100 * delta_high / base_total), 0), 1) AS could_hide_pct,
         CASE WHEN total(base_mean <> 0) = 0 THEN ':base has no samples'
              WHEN total(mean <> 0) = 0 THEN ':profile has no samples'
              WHEN :measure IS NULL
                   AND EXISTS (SELECT 1 FROM sides, pprof_functions(runs) WHERE name GLOB 'testing.(?B).*')
                THEN 'a Go benchmark runs for a fixed time, so slower code has the same total; record both sides '
                     || 'with the same -benchtime=Nx, such as -benchtime=1000x, and set :measure to cum'
              WHEN coalesce(:measure, 'cum') IN ('cum', 'flat')
                THEN (SELECT 'a run is not whole, so record it again or leave it out: ' || why FROM cut_off)
         END AS failure
  FROM changes
)
-- `sqlite-pprof compare` puts its own SELECTs here, to get the rows of the tables above.
SELECT coalesce(pprof_raise('regression test failed: ' || coalesce(
         failure,
         printf('these grew by at least %g%% of the base''s total', min_pct) ||
           char(10) || (SELECT group_concat(line, char(10)) FROM regressions))),
         'passed') AS test,
       base_runs, runs, could_hide_pct
FROM threshold, summary
WHERE min_pct NOT NULL;
