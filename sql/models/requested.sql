-- One row for each date in a period for which a model was asked for, newest first.
select dated_on from models.request
where (source, scorer) = (:source, :scorer) and dated_on > :after and dated_on <= :as_of
order by dated_on desc;
