-- The first published date on which a claim was flagged, in any version or in one. It is worked out on reading,
-- so a backfill gives the same answer as nights run in order.
create or replace function scores.first_flagged_on(of_source text, of_claim text, of_version bigint default null)
returns date language plpgsql stable parallel safe set plan_cache_mode = force_generic_plan as $$
begin
    return (
        select min(publication.as_of)
        from scores.claim as claim
        cross join lateral (
            select min(published.as_of) as as_of
            from scores.edition as edition
            inner join scores.published_edition as link on edition.edition_id = link.edition_id
            inner join scores.publication as published on link.publication_id = published.publication_id
            where
                edition.series_id = claim.series_id
                and scores.is_in(edition.edition_id, claim.added_in, claim.removed_in)
                and published.source = of_source
                and not published.is_superseded
        ) as publication
        where claim.claim_id = of_claim and claim.is_flagged and claim.claim_version = coalesce(of_version, claim.claim_version)
    );
end
$$;

-- A claim's score is minus the log10 of the share of training claims that reach it.
create or replace function scores.percentile(score double precision) returns real
language sql immutable parallel safe as $$
    select round(cast(100 - 100 * power(10, -least(score, 9)) as numeric), 3)
$$;
