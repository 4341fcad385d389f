-- Comments on a view and on its columns, which are given as names and words in turn.
create or replace function scores.describe(target regclass, words text, variadic columns text[]) returns void
language plpgsql as $$
begin
    execute format('comment on view %s is %L', target, words);
    for i in 1..cardinality(columns) by 2 loop
        execute format('comment on column %s.%I is %L', target, columns[i], columns[i + 1]);
    end loop;
end
$$;

-- Gives a view's columns the descriptions that they have in the view that it repeats.
create or replace function scores.describe_like(repeating regclass, original regclass) returns void
language plpgsql as $$
declare
    described record;
begin
    for described in
        select attname, col_description(attrelid, attnum) as words from pg_attribute where attrelid = original
    loop
        execute format('comment on column %s.%I is %L', repeating, described.attname, described.words);
    end loop;
end
$$;

-- Comments on the four columns that every worklist takes from scores.decision.
create or replace function scores.describe_decisions(worklist regclass) returns void
language plpgsql as $$
declare
    described record;
begin
    for described in values
        ('decision', 'The decision in force today: confirmed, dismissed or contacted. Null while the row is open.'),
        ('decided_by', 'Who made the decision.'),
        ('decided_at', 'When the decision was recorded.'),
        ('decision_note', 'The note that came with the decision.')
    loop
        execute format('comment on column %s.%I is %L', worklist, described.column1, described.column2);
    end loop;
end
$$;
