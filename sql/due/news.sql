-- One row for each member who is known otherwise on the as-of date than when the source was last scored.
select member_id from core.news
where
    source = :source
    and (
        build_number > :last_build_number
        or days && daterange(least(:as_of, :last_as_of), greatest(:as_of, :last_as_of), '(]')
    );
