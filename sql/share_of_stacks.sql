-- What share of the profile is in stacks that contain a match for :pattern?
-- The garbage collector's, for example. A sample counts once, however many of its frames match. A
-- pattern that matches no stack, of any sample type, is an error. A name may match mangled or
-- demangled. A function's whole name needs no escapes: main.(*Cart).add stands for itself.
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
), wanted(pattern) AS (
  SELECT CASE WHEN :pattern GLOB '*[[(*+]*'
                   AND EXISTS (SELECT 1 FROM pprof_functions(:profile) WHERE pprof_demangle(name) = :pattern)
              THEN '^\Q' || :pattern || '\E$' ELSE coalesce(:pattern, '') END
), parts(stacks) AS (
  -- The first has the stacks that match as they are, and the second those that match only once demangled.
  SELECT pprof_filter(:profile, 'focus=' || pattern, 'taghide=.', 'sum') FROM wanted
  UNION ALL
  SELECT pprof_filter(:profile, 'ignore=' || pattern, 'demangle', 'focus=' || pattern, 'taghide=.', 'sum') FROM wanted
), matching(value) AS (
  SELECT coalesce((SELECT sum((SELECT sum(value) FROM pprof_samples(stacks, :sample_type))) FROM parts),
                  pprof_raise('parameter :pattern matches no stack: ' || pprof_check_name(':pattern', :pattern,
                    (SELECT json_group_array(DISTINCT pprof_demangle(name)) FROM pprof_functions(:profile)))))
)
SELECT matching.value, round(100.0 * matching.value / whole.value, 1) AS pct, unit
FROM whole, matching;
