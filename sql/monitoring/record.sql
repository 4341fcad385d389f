-- What a piece of monitoring was worked out from, or why it failed. Writes nothing if that is unchanged.
insert into scores.monitored as held (source, subject, inputs, problem)
values (:source, :subject, :inputs, :problem)
on conflict (source, subject) do update
    set inputs = excluded.inputs, problem = excluded.problem
    where (held.inputs, held.problem) is distinct from (excluded.inputs, excluded.problem);
