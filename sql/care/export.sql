-- One row for each chosen member of the call list.
select * from reporting.care_list
where (:source is null or source = :source) and (:top is null or position <= :top)
order by source, position;
