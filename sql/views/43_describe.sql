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
