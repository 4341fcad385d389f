-- How many of the top ranks of each current list are laid out in scores.current_rank, where an index finds them.
create or replace function scores.top_ranks() returns integer language sql immutable parallel safe as $$ select 5000 $$;

-- A worklist's query for the newest published date. In it, {rows} stands for a join of `edition`, the stored row as
-- `risk`, and `place`, with its rank. A filter on the top ranks rules out the second half, which reads every row.
create or replace function scores.current_query(stored regclass, query text) returns text
language sql stable as $$
    select replace(query, '{rows}', format('
        scores.current as edition
        inner join scores.current_rank as place on edition.series_id = place.series_id
        inner join %s as risk on place.series_id = risk.series_id and place.slot = risk.slot
    ', stored)) || ' union all ' || replace(query, '{rows}', format('
        scores.current as edition
        inner join %s as risk
            on edition.series_id = risk.series_id and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
        inner join scores.rank_block as block on edition.edition_id = block.edition_id and risk.slot / 256 = block.block
        inner join lateral (select nullif(block.ranks[risk.slot %% 256 + 1], 0) as rank) as place
            on place.rank > scores.top_ranks() or place.rank is null
    ', stored))
$$;

-- Makes a ranked worklist's two views from one query: for the newest published date, and as <name>_history for every
-- date.
create or replace function scores.create_worklist(name text, stored regclass, query text) returns void
language plpgsql as $$
begin
    execute format('create or replace view reporting.%I as ', name) || scores.current_query(stored, query);
    execute format('create or replace view reporting.%I as ', name || '_history') || replace(query, '{rows}', format('
        scores.published as edition
        inner join %s as risk
            on
                not edition.is_superseded and edition.series_id = risk.series_id
                and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
        inner join scores.rank_block as block on edition.edition_id = block.edition_id and risk.slot / 256 = block.block
        cross join lateral (select nullif(block.ranks[risk.slot %% 256 + 1], 0) as rank) as place
    ', stored));
end
$$;
