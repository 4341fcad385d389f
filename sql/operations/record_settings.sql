-- The settings that views need. Writes only when they change.
insert into ledger.source_state as state (source, time_zone, stale_after_days, run_out_days, call_capacity)
values (:source, :time_zone, :stale_after_days, :run_out_days, :call_capacity)
on conflict (source) do update
    set
        time_zone = excluded.time_zone, stale_after_days = excluded.stale_after_days,
        run_out_days = excluded.run_out_days, call_capacity = excluded.call_capacity
    where (state.time_zone, state.stale_after_days, state.run_out_days, state.call_capacity)
    is distinct from (excluded.time_zone, excluded.stale_after_days, excluded.run_out_days, excluded.call_capacity);
