-- Some months of work: 5,000 contacts, 2,000 decided claims and 500 dismissed risks.
insert into scores.contact (source, member_id, outcome, next_contact_on, recorded_by, as_of)
select source, member_id, 'reached', as_of + hashtext(member_id) % 30, 'timer', as_of from reporting.member
order by hashtext(member_id)
limit 5000;

insert into scores.review (
    source, subject, subject_id, claim_version, decision, decided_by, as_of, was_flagged, rules, reasons, claim_key,
    paid_amount, excess_amount
)
select
    source, 'claim', claim_id, claim_version, (array['confirmed', 'dismissed'])[position % 2 + 1], 'timer', as_of - 1,
    true, '{}', array[split_part(reasons, ':', 1)], claim_key, paid_amount, amount_at_stake
from reporting.claim_queue
where position <= 2000;

insert into scores.review (
    source, subject, subject_id, claim_version, decision, decided_by, as_of, was_flagged, rules, reasons, scorer
)
select source, 'member', member_id, 0, 'dismissed', 'timer', as_of - 1, false, '{}', '{}', scorer
from reporting.member_risk
where scorer = 'cost' and rank <= 500;
