-- Whether a delivery was accepted with these very files.
select count(*) > 0 as is_accepted
from ledger.acceptance as acceptance
where
    acceptance.source = :source and acceptance.delivered_on is not distinct from :delivered_on
    and acceptance.contents @> array(
        select file.content from ledger.file as file
        where file.file_id = any(:file_ids)
    );
