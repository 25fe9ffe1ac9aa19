-- Which lines of :function are hottest, with what they call?
-- A name that is not in the profile gives no rows; SELECT name FROM pprof_top(:profile) lists them.
--
-- :profile      required  a path, a glob or a BLOB
-- :function     required  its whole name, as in pprof_top
-- :sample_type  optional  the profile's default if unset
SELECT filename, line, flat, round(flat_pct, 1) AS flat_pct, cum, round(cum_pct, 1) AS cum_pct, unit
FROM pprof_top(CASE WHEN :profile IS NULL THEN pprof_raise('parameter :profile is not set')
                    WHEN :function IS NULL THEN pprof_raise('parameter :function is not set')
                    ELSE :profile END, :sample_type, 'lines')
WHERE name = coalesce(:function, '')
ORDER BY abs(cum) DESC, filename, line;
