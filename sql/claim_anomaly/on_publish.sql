-- Works out again, from the whole history, the first flags that rested on a date now published anew.
update scores.first_flag as flag
set
    flagged_on = (
        select min(edition.as_of)
        from scores.claim as claim
        inner join scores.published as edition
            on
                claim.series_id = edition.series_id
                and scores.is_in(edition.edition_id, claim.added_in, claim.removed_in)
        where
            (claim.claim_id, claim.claim_version) = (flag.claim_id, flag.claim_version)
            and claim.is_flagged and edition.source = :source and not edition.is_superseded
    )
where flag.source = :source and flag.flagged_on = :as_of;

-- Notes a date's flags. The earliest date wins, so a backfill gives the same answer as nights run in order.
insert into scores.first_flag (source, claim_id, claim_version, member_id, flagged_on)
select distinct edition.source, claim.claim_id, claim.claim_version, claim.member_id, edition.as_of
from scores.published as edition
inner join scores.claim as claim
    on edition.series_id = claim.series_id and scores.is_in(edition.edition_id, claim.added_in, claim.removed_in)
where
    (edition.source, edition.as_of) = (:source, :as_of) and not edition.is_superseded and claim.is_flagged
    and not exists (
        select 1 from scores.first_flag as noted
        where
            (noted.source, noted.claim_id, noted.claim_version) = (:source, claim.claim_id, claim.claim_version)
            and noted.flagged_on <= :as_of
    )
on conflict (source, claim_id, claim_version) do update set flagged_on = excluded.flagged_on;
