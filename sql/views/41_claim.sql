-- A claim's score is minus the log10 of the share of training claims that reach it.
create or replace function scores.percentile(score double precision) returns real
language sql immutable parallel safe as $$
    select round(cast(100 - 100 * power(10, -least(score, 9)) as numeric), 3)
$$;
