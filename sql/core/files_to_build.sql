-- One row for each file in use that is known by the date, or by the last delivery that core already holds.
select file_id from ledger.live_file
where
    source = :source
    and known_on <= (
        select greatest(max(file.delivered_on), :as_of)
        from core.build as build
        inner join ledger.file as file on file.file_id = any(build.file_ids)
        where build.source = :source
    )
order by file_id;
