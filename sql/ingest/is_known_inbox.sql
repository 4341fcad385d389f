-- Whether files have come from this inbox. Release 0.1 kept no record of that.
select coalesce(bool_or(place = :place), true) from ledger.inbox;
