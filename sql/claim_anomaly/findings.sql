-- One row for each of a rule's findings.
select found.member_id, cast(:rule as text) as rule, to_jsonb(found) as finding from (:found) as found;
