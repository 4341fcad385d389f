-- One row for each of a member's scores, that of an open discharge first.
select
    'readmission' as scorer, 'stay' as subject, stay_id as subject_id, remaining_risk as score, tier,
    cast(null as double precision) as score_change, reasons, decision, decided_by,
    scores.export_key(stay_id, 0, decision, decision_note) as review_key
from reporting.readmission_risk
where source = :source and member_id = :member_id and is_open and not is_back
union all
select
    scorer, 'member', member_id, score, tier, score_change, reasons, decision, decided_by,
    scores.export_key(member_id, 0, decision, decision_note)
from reporting.member_risk
where source = :source and member_id = :member_id
order by subject desc, scorer desc;
