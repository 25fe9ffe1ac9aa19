-- What share of the profile is in stacks that contain a match for :pattern?
-- The garbage collector's, for example. A sample counts once, however many of its frames match. A
-- pattern that matches no stack, of any sample type, is an error. Names count mangled or demangled,
-- whichever matches more. A function's whole name needs no escapes: main.(*Cart).add stands for itself.
--
-- :profile      required  a path, glob, list or BLOB
-- :pattern      required  RE2; like pprof's -focus, it matches function, file and library names
-- :sample_type  optional  the profile's default if unset
WITH whole AS (
  SELECT total(abs_total) AS value, min(unit) AS unit
  FROM pprof_stacks(CASE WHEN :profile IS NULL THEN pprof_raise('parameter :profile is not set')
                         WHEN :pattern IS NULL THEN pprof_raise('parameter :pattern is not set')
                         WHEN :pattern = '' THEN pprof_raise('parameter :pattern is empty')
                         ELSE :profile END, :sample_type)
), spellings(option) AS (
  -- An empty focus changes nothing.
  SELECT 'focus='
  UNION ALL
  SELECT 'demangle' WHERE EXISTS (SELECT 1 FROM pprof_functions(:profile) WHERE pprof_demangle(name) <> name)
), wanted(choice) AS (
  SELECT CASE WHEN :pattern GLOB '*[[(*+]*'
                   AND EXISTS (SELECT 1 FROM pprof_functions(:profile) WHERE pprof_demangle(name) = :pattern)
              THEN 'callees=' ELSE 'focus=' END || coalesce(:pattern, '')
), sums(value) AS (
  SELECT (SELECT sum(value) FROM pprof_samples(pprof_filter(:profile, option, choice, 'taghide=.', 'sum'), :sample_type))
  FROM wanted, spellings
), matching(value) AS (
  SELECT coalesce((SELECT value FROM sums ORDER BY abs(value) DESC LIMIT 1),
                  pprof_raise('parameter :pattern matches no stack: ' || pprof_check_name(':pattern', :pattern,
                    (SELECT json_group_array(DISTINCT pprof_demangle(name)) FROM pprof_functions(:profile)))))
)
SELECT matching.value, round(100.0 * matching.value / whole.value, 1) AS pct, unit
FROM whole, matching;
