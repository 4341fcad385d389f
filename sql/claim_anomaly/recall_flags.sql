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
