-- One row for each member with a stay whose rows can differ between two data dates or two enrolment dates: it leaves
-- the list 30 days after its discharge, its label closes after the run-out, and its member can join or leave.
with moved as (
    select least(:data_date, :last_data_date) as earlier, greatest(:data_date, :last_data_date) as later
),

recent as (
    select
        claim.member_id,
        moved.earlier < moved.later and (
            claim.to_date + 30 between moved.earlier and moved.later
            or claim.to_date + 30 + :run_out_days between moved.earlier and moved.later
        ) as is_crossed
    from core.claims(:source, :as_of) as claim, moved
    where claim.is_admission and claim.to_date >= least(:data_date, :last_data_date) - 30 - :run_out_days
)

select recent.member_id from recent
where
    recent.is_crossed or (
        select member.enrolment @> :enrolment_date != member.enrolment @> :last_enrolment_date
        from core.whole_enrolment(:source, :as_of) as member
        where member.member_id = recent.member_id
    );
