-- A list too long to lay out whole in scores.current_rank each night has this many of its top ranks there.
create or replace function scores.top_ranks() returns integer language sql immutable parallel safe as $$ select 5000 $$;

-- Makes a ranked worklist's two views from one query: for the newest published date, and as <name>_history for every
-- date. In the query, {rows} stands for a join of `edition`, the stored row as `risk`, and `place`, with its rank.
create or replace function scores.create_worklist(name text, stored regclass, query text, is_long boolean) returns void
language plpgsql as $$
declare
    laid_out constant text := format('
        scores.current as edition
        inner join scores.current_rank as place on edition.series_id = place.series_id
        inner join %s as risk on place.series_id = risk.series_id and place.slot = risk.slot
    ', stored);
    -- As a union, `place` is left out of any plan whose filters on rank contradict each other.
    looked_up constant text := format('
        inner join %s as risk
            on
                not edition.is_superseded and edition.series_id = risk.series_id
                and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
        inner join scores.rank_block as block on edition.edition_id = block.edition_id and risk.slot / 256 = block.block
        inner join lateral (
            select nullif(block.ranks[risk.slot %% 256 + 1], 0) as rank union all select null where false
        ) as place
    ', stored);
    the_rest constant text := 'scores.current as edition' || looked_up || 'on place.rank > scores.top_ranks()';
begin
    execute format('create or replace view reporting.%I as ', name) || replace(query, '{rows}', laid_out)
        || case when is_long then ' union all ' || replace(query, '{rows}', the_rest) else '' end;
    execute format('create or replace view reporting.%I as ', name || '_history')
        || replace(query, '{rows}', 'scores.published as edition' || looked_up || 'on true');
end
$$;
