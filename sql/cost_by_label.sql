-- What does each value of the label :key cost?
-- Samples without it are the row '(unlabelled)', and a sample with several values counts once, under
-- all of them joined by commas. So a key that no sample has gives that one row, with 100%;
-- SELECT DISTINCT key FROM pprof_labels(:profile) lists the keys.
--
-- :profile      required  a path, a glob or a BLOB
-- :key          required  the label's key
-- :sample_type  optional  the profile's default if unset
WITH samples AS (
  SELECT value, unit,
         CASE count(*) WHEN 1 THEN coalesce(str, num) ELSE group_concat(coalesce(str, num)) END AS label
  FROM pprof_samples(CASE WHEN :profile IS NULL THEN pprof_raise('parameter :profile is not set')
                          WHEN :key IS NULL THEN pprof_raise('parameter :key is not set')
                          ELSE :profile END, :sample_type) AS s
  LEFT JOIN pprof_labels(s.profile) AS l ON l.sample_id = s.sample_id AND l.key = :key
  GROUP BY s.sample_id
), totals AS (
  SELECT label, sum(value) AS value, total(abs(value)) AS size, unit FROM samples GROUP BY label
)
SELECT coalesce(label, '(unlabelled)') AS label,
       value,
       round(100.0 * value / sum(size) OVER (), 1) AS pct,
       unit
FROM totals
ORDER BY abs(value) DESC, label;
