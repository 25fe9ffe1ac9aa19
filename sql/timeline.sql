-- What was the program doing in each second?
-- A row for each interval that has samples, with its cost and its hottest function. `second` counts
-- from the first interval, and is NULL for the samples without a time.
--
-- :profile      required  a path, a glob or a BLOB, whose samples have times
-- :seconds      optional  the length of an interval; 1 if unset
-- :key          optional  the label that holds the time, in nanoseconds; timestamp if unset
-- :sample_type  optional  the profile's default if unset
WITH intervals AS (
  SELECT label, total, unit, name, flat_pct,
         row_number() OVER (PARTITION BY label ORDER BY abs(flat) DESC, abs(cum) DESC, name) AS place
  FROM pprof_top_by(coalesce(:profile, pprof_raise('parameter :profile is not set')),
                    coalesce(:key, 'timestamp'), :sample_type, NULL,
                    CASE WHEN :seconds IS NULL THEN 1e9
                         WHEN CAST(:seconds AS REAL) >= 1e-9 THEN round(:seconds * 1e9)
                         ELSE pprof_raise('parameter :seconds is not a number above 0') END)
)
SELECT CASE WHEN typeof(label) = 'text' THEN pprof_raise('the label holds text, not times')
            ELSE (label - min(label) OVER ()) / 1e9 END AS second,
       total, unit, name AS hottest, round(flat_pct, 1) AS flat_pct
FROM intervals
WHERE place = 1
ORDER BY label;
