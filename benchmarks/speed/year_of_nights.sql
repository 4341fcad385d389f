-- Copies the first publication back over twelve months of thirty nights, as running them would take hours.
-- Each month has a model and rows of its own, each night has its own ranks, and every member is rescored
-- three times a month.
do $$
declare
    first_date date := (select min(as_of) from scores.publication);
    old record;
    month integer;
    night integer;
    series integer;
    editions integer[];
    edition integer;
    versions integer;
    stride integer;
    sheet_table regclass;
    columns text;
begin
    insert into scores.publication (source, as_of, draft_id)
    select source, as_of - back, draft_id from scores.publication, generate_series(1, 360) as back
    where as_of = first_date;
    update scores.first_flag set flagged_on = first_date - 360 where flagged_on = first_date;

    for old in select * from scores.published where as_of = first_date and ranked_count > 0 loop
        sheet_table := 'scores.' || case old.sheet
            when 'claim_anomaly' then 'claim' when 'provider_anomaly' then 'provider'
            when 'readmission' then 'readmission' else 'member' end;
        versions := case when sheet_table = 'scores.member'::regclass then 3 else 1 end;
        stride := old.row_count / 256 + 1;
        select string_agg(quote_ident(attname), ', ') into columns from pg_attribute
        where attrelid = sheet_table and attnum > 0 and attgenerated = ''
            and attname not in ('series_id', 'slot', 'added_in', 'removed_in');

        for month in 1..12 loop
            insert into models.model (model_id, source, scorer, card, artifact)
            select model_id || month, source, scorer, card, '' from models.model where model_id = old.model_id
            on conflict do nothing;
            insert into scores.series (source, sheet, model_id) values (old.source, old.sheet, old.model_id || month)
            returning series_id into series;

            editions := '{}';
            for night in 0..29 loop
                insert into scores.edition (series_id, content, row_count, ranked_count)
                values (series, night, old.row_count, old.ranked_count) returning edition_id into edition;
                editions := editions || edition;
                insert into scores.published_edition (publication_id, edition_id)
                select publication_id, edition from scores.publication where as_of = first_date - 30 * month + night;
                insert into scores.rank_block (edition_id, block, ranks)
                select edition, block + stride * version, ranks
                from scores.rank_block, generate_series(0, night * versions / 30) as version
                where edition_id = old.edition_id;
            end loop;

            execute format(
                'insert into %1$s (series_id, slot, added_in, removed_in, %2$s)
                select $1, slot + 256 * $2 * version, $3[1 + version * 30 / $4], $3[1 + (version + 1) * 30 / $4], %2$s
                from generate_series(0, $4 - 1) as version, %1$s where series_id = $5 and added_in = $6',
                sheet_table, columns
            ) using series, stride, editions, versions, old.series_id, old.edition_id;
        end loop;
    end loop;
end
$$;
