-- One row for each day on which a known claim's service ended, newest first.
select day, total from core.daily_counts(:source, :as_of, 'claims ended')
order by day desc;
