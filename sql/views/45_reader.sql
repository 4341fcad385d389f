-- A view reads its tables with its owner's rights, but a function that it calls would use the reader's, who has none.
alter function scores.first_flagged_on security definer set search_path = pg_catalog, pg_temp;
