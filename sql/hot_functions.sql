-- Which functions are hottest? The first 20 by their own cost, in readable units.
-- Parameters: :profile; optionally :sample_type.
SELECT pprof_humanize(flat, unit) AS flat,
       printf('%.1f%%', flat_pct) AS "flat%",
       pprof_humanize(cum, unit) AS cum,
       printf('%.1f%%', cum_pct) AS "cum%",
       name
FROM pprof_top(coalesce(:profile, 'the parameter :profile is not set'), :sample_type)
LIMIT 20;
