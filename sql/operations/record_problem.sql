-- What stopped a source's run, or null once one gets through. The run of an earlier date changes nothing.
update ledger.source_state
set problem = :problem, problem_as_of = case when cast(:problem as text) is not null then cast(:as_of as date) end
where
    source = :source
    and (problem, problem_as_of) is distinct from (:problem, :as_of)
    and coalesce(problem, :problem) is not null
    and :as_of >= coalesce(problem_as_of, :as_of)
    and not exists (
        select 1 from scores.publication as publication
        where publication.source = :source and publication.as_of > :as_of
    );
