-- A night finds a member's rows,
drop index scores.claim_member_id_idx, scores.member_member_id_idx, scores.readmission_member_id_idx;
create index on scores.claim (member_id, series_id) where member_id is not null;
create index on scores.member (member_id, series_id);
create index on scores.readmission (member_id, series_id);
create index on scores.stay (member_id, series_id);
create index on scores.member_hcc (member_id, series_id);
create index on scores.claim_rule_hit (member_id, series_id);
create index on scores.rule_finding (member_id, series_id);
create index on scores.claim_queue (member_id, series_id);

-- those that it has ended,
create index on scores.claim (removed_in) where removed_in is not null;
create index on scores.member (removed_in) where removed_in is not null;
create index on scores.member_hcc (removed_in) where removed_in is not null;
create index on scores.stay (removed_in) where removed_in is not null;
create index on scores.rule_finding (removed_in) where removed_in is not null;

-- and where a new score falls among the others.
create index on scores.claim (series_id, (-score), claim_id, claim_key);
create index on scores.member (series_id, (-score), member_id);
create index on scores.readmission (series_id, (-score), stay_id, member_id);
create index on scores.provider (series_id, (-score), provider_id);
