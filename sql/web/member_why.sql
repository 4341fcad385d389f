-- One row, if the member is on today's call list.
select position, why, days_left from reporting.care_list
where source = :source and member_id = :member_id;
