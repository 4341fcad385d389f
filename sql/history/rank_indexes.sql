-- The indexes of scores.current_rank, as the migrations made them.
create index if not exists current_rank_rank_idx on scores.current_rank (rank);
create index if not exists current_rank_series_id_slot_idx on scores.current_rank (series_id, slot);
