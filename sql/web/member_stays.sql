-- One row for each of a member's last five stays.
select stay.*, coalesce(diagnosis.description, nullif(split_part(stay.principal_diagnosis, ':', 2), '')) as diagnosis
from scores.current as edition
inner join scores.stay as stay
    on edition.series_id = stay.series_id and scores.is_in(edition.edition_id, stay.added_in, stay.removed_in)
left join core.description as diagnosis
    on (diagnosis.source, diagnosis.kind, diagnosis.code) = (edition.source, 'diagnosis', stay.principal_diagnosis)
where edition.source = :source and stay.member_id = :member_id
order by stay.admitted_at desc
limit 5;
