-- Drops the indexes of scores.current_rank. It never queues for its lock: while anyone uses the table, they stay.
do $$
begin
    lock table scores.current_rank in access exclusive mode nowait;
    drop index if exists scores.current_rank_rank_idx, scores.current_rank_series_id_slot_idx;
exception when lock_not_available then null;
end
$$;
