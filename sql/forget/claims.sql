-- One row for each version of the members' claims, in core or in the history of scores.
drop table if exists pg_temp.forgotten_claim;
create temporary table forgotten_claim on commit drop as
select claim_id, claim_key, fingerprint as claim_version from core.claim
where source = :source and member_id = any(:members)
union
select claim_id, claim_key, fingerprint from core.drug_fill
where source = :source and member_id = any(:members)
union
select claim.claim_id, claim.claim_key, claim.claim_version
from scores.claim as claim
inner join scores.series as series on claim.series_id = series.series_id
where series.source = :source and claim.member_id = any(:members);

-- The versions to take out of the daily counts.
create temporary table claim_change on commit drop as
select -1 as change, * from core.claim_or_fill
where source = :source and member_id = any(:members);
create temporary table member_change on commit drop as
select -1 as change, * from core.member
where source = :source and member_id = any(:members);
