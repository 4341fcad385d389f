-- Two members, or two payers, can share a claim's id.
alter table scores.claim
add column claim_key bigint,
add column care_setting text;

alter table scores.claim_rule_hit
add column claim_key bigint,
add column member_id text collate "C";

alter table scores.first_flag add column member_id text collate "C";
update scores.first_flag as flag set member_id = claim.member_id
from scores.claim as claim
where claim.is_flagged and (flag.claim_id, flag.claim_version) = (claim.claim_id, claim.claim_version);

-- So a stay's id, which is a claim's, needs its member. A claim's version already tells its own.
alter table scores.review add column member_id text collate "C" not null default '';
update scores.review as review set member_id = stay.member_id
from scores.readmission as stay
inner join scores.series as series on stay.series_id = series.series_id
where (review.source, review.subject, review.subject_id) = (series.source, 'stay', stay.stay_id);

drop index scores.review_source_subject_subject_id_claim_version_idx;
create unique index on scores.review (source, subject, subject_id, claim_version, member_id) where not is_superseded;
