-- One row for each claim and delivery. It has a digest if it is plain: one action, known on one day, with no
-- negative line and no line number twice. Nearly all are, and their lines need no sorting out.
select
    counts_for as claim_id,
    delivered_on,
    max(known_on) as known_on,
    min(from_date) filter (where action != 'void') as from_date,
    max(coalesce(to_date, from_date)) filter (where action != 'void') as to_date,
    case
        when
            count(*) = bit_count(cast(bit_or(cast(1 as bigint) << mod(line_number, 64)) as bit(64)))
            and min(known_on) = max(known_on)
            and bool_and(action = 'void') = bool_or(action = 'void')
            and bool_and(action = 'original') = bool_or(action = 'original')
            and coalesce(min(paid_amount), 0) >= 0
            then bit_xor(hash_record_extended(row(:cells), 0))
    end as digest
from (:line_query) as line -- noqa: AL05
group by counts_for, delivered_on;
