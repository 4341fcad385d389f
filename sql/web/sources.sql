-- One row for each source that has published a score table, with how fresh it is.
select * from reporting.freshness
where
    source in (select edition.source from scores.current as edition where edition.sheet = :sheet)
    and (:sheet != 'stay' or data_date is not null);
