-- One row for each member whose scores can differ between two data dates or two enrolment dates.
with moved as (
    select least(:data_date, :last_data_date) as earlier, greatest(:data_date, :last_data_date) as later
    where :data_date != :last_data_date
)

-- Their windows stop at the data date, short of their last news. The rows of the first delivery date themselves.
select news.member_id from core.news as news, moved
where
    news.source = :source
    and (
        news.days && daterange(least(greatest(moved.earlier, :first_delivery), :as_of), :as_of, '(]')
        or (moved.earlier < :first_delivery and news.last_dated_on > moved.earlier)
    )
union
-- They join or leave the lists.
select member_id from core.whole_enrolment(:source, :as_of)
where :enrolment_date != :last_enrolment_date and enrolment @> :enrolment_date != enrolment @> :last_enrolment_date
union
-- They may gain or lose the three months of history that a score needs.
select member.member_id
from core.whole_enrolment(:source, :as_of) as member, moved
where
    member.enrolment @> :enrolment_date and not member.enrolment @> daterange(moved.earlier - 92, moved.later, '[]')
    and (
        select coalesce(sum(upper(span) - lower(span)), 0)
        from unnest(member.enrolment * datemultirange(daterange(moved.later - 365, moved.later, '[]'))) as span
    ) between 87 - (moved.later - moved.earlier) and 94 + (moved.later - moved.earlier);
