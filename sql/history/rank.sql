-- One block of ranks for each 256 slots of the series' last edition. Rank 1 is the highest score, and ties
-- go by key. A row with no score has a null rank; a slot that the edition does not hold has 0.
with ranked as (
    select
        slot,
        case when score is not null then row_number() over (order by score desc nulls last, :key asc) end
            as rank
    from :table
    where series_id = :series_id and removed_in is null
),

blocks as (
    insert into scores.rank_block (edition_id, block, ranks)
    select
        :edition_id,
        every.slot / 256 as block,
        array_agg(case when ranked.slot is null then 0 else ranked.rank end order by every.slot) as ranks
    from generate_series(0, :slots - 1) as every (slot)
    left join ranked on every.slot = ranked.slot
    group by every.slot / 256
)

update scores.edition set ranked_count = (select count(ranked.rank) from ranked)
where edition_id = :edition_id;
