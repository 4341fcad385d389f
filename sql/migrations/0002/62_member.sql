-- For a scorer of amounts, the chance of being among the highest 5%.
alter table scores.member add column high_cost_probability double precision;

-- The sum of the scores, and of the outcomes that followed: events, days or dollars.
alter table scores.outcome_month add column predicted_total double precision, add column actual_total double precision;
alter table scores.subgroup add column predicted_total double precision, add column actual_total double precision;
