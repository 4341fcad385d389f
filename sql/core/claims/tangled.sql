-- One row for each claim whose lines need sorting out.
select claim_id from sent
where digest is null
union
select claim_id from sent
group by claim_id, known_on
having count(*) > 1;
