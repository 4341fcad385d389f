-- Deletes the publications of dates before one day, and those replaced before another. A null day deletes none,
-- and the publication that the current views show always stays.
with expired as (
    delete from scores.publication as publication
    where
        publication.source = :source
        and publication.publication_id not in (
            select live.publication_id from scores.publication as live
            where live.source = :source and not live.is_superseded
            order by live.as_of desc
            limit 1
        )
        and (
            publication.as_of < :dates_before
            or exists (
                select 1 from scores.publication as successor
                where
                    (successor.source, successor.as_of) = (publication.source, publication.as_of)
                    and successor.publication_id > publication.publication_id
                    and successor.published_at < :replaced_before
            )
        )
    returning publication.publication_id
),

links as (
    delete from scores.published_edition
    where publication_id in (select expired.publication_id from expired)
)

select count(*) from expired;
