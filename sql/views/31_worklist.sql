-- Makes a ranked worklist's two views from one query: for the newest published date, and as <name>_history for every
-- date. In the query, {rows} stands for a join of `edition`, the stored row as `risk`, and `place`, with its rank.
create or replace function scores.create_worklist(name text, stored regclass, query text) returns void
language plpgsql as $$
begin
    execute format('create or replace view reporting.%I as ', name) || replace(query, '{rows}', format('
        scores.current as edition
        inner join scores.current_rank as place on edition.series_id = place.series_id
        inner join %s as risk on place.series_id = risk.series_id and place.slot = risk.slot
    ', stored));
    execute format('create or replace view reporting.%I as ', name || '_history') || replace(query, '{rows}', format('
        scores.published as edition
        inner join %s as risk
            on
                not edition.is_superseded and edition.series_id = risk.series_id
                and scores.is_in(edition.edition_id, risk.added_in, risk.removed_in)
        inner join scores.rank_block as block on edition.edition_id = block.edition_id and risk.slot / 256 = block.block
        cross join lateral (select block.ranks[risk.slot %% 256 + 1] as rank) as place
    ', stored));
end
$$;
