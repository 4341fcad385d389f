-- The voids of a member who turns out to be another. Their record numbers lie beyond those of any file.
insert into cclf_line (file_id, record, claim_id, member_id, claim_type, from_date, to_date, line_number, frequency)
select
    merger.file_id,
    1000000000 + row_number() over (partition by merger.file_id order by line.claim_id) as record,
    line.claim_id,
    line.member_id,
    min(line.claim_type) as claim_type,
    min(line.from_date) as from_date,
    max(line.to_date) as to_date,
    1 as line_number,
    '8' as frequency
from cclf_line as line
inner join cclf_merger as merger on line.member_id = merger.former_id and line.known_on < merger.known_on
where exists (select 1 from cclf_merger) and line.original_claim_id is null
group by merger.file_id, line.claim_id, line.member_id;

alter table cclf_line drop column known_on, drop column adjustment;
analyze cclf_line;
