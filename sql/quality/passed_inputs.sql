-- One row for each delivery, as it then stood, that has been checked and is not blocked.
select inputs from ledger.check_result
where source = :source and stage = 'loaded'
group by inputs
having bool_and(passed or severity != 'block');
