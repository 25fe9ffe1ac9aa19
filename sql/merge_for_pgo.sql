-- One profile for `go build -pgo`, as a BLOB, in which each file has the same weight. Files are
-- scaled up to the largest, as scaling down would round small counts to 0. Empty ones are skipped.
--
-- :files  required  a glob, or one path
WITH sizes AS (
  SELECT path, (SELECT sum(value) FROM pprof_samples(path, 'samples')) AS samples
  FROM pprof_files(:files)
), weights AS (
  SELECT path, 1.0 * max(samples) OVER () / samples AS weight FROM sizes WHERE samples > 0
)
SELECT count(*) AS files,
       pprof_encode(coalesce(pprof_merge(path, weight),
                             CASE WHEN :files IS NULL THEN 'parameter :files is not set'
                                  ELSE 'a profile with samples in :files' END)) AS profile
FROM weights;
