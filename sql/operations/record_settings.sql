-- The settings by which a source shows as stale. Writes only when they change.
insert into ledger.source_state as state (source, time_zone, stale_after_days)
values (:source, :time_zone, :stale_after_days)
on conflict (source) do update
    set time_zone = excluded.time_zone, stale_after_days = excluded.stale_after_days
    where (state.time_zone, state.stale_after_days) is distinct from (excluded.time_zone, excluded.stale_after_days);
