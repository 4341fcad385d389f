-- One row: whether anything of a source is built or published.
select
    exists (select 1 from core.build where source = :source)
    or exists (select 1 from scores.publication where source = :source);
