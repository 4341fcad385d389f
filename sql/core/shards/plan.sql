-- One row for each shard of a first build. Members with a claim id that one names and another has are built together.
with naming as materialized (
    select distinct coalesce(original_claim_id, claim_id) as claim_id, coalesce(member_id, '') as member_id
    from delivered_line
    where action in ('replacement', 'void') or original_claim_id != claim_id
),

holder as (
    select claim_id, member_id from naming
    union
    select claim_id, coalesce(member_id, '') from delivered_line
    where claim_id in (select naming.claim_id from naming)
),

linked as (
    select member_id, count(*) over (partition by claim_id) as members from holder
)

insert into core.build_shard (source, shard, inputs, linked_members)
select
    :source, generate_series(0, :shards - 1), :inputs, array(select distinct member_id from linked where members > 1);
