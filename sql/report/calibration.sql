-- One row for each tenth of a scorer's published scores, pooled over the months since one (given none, all).
select
    sum(predicted * scored) / sum(scored) as predicted,
    sum(observed * scored) / sum(scored) as observed
from reporting.monthly_calibration
where (source, scorer) = (:source, :scorer) and month >= all(cast(:since as date[]))
group by bin
order by sum(predicted * scored) / sum(scored);
