-- One row for each member who was ever enrolled.
select distinct member_id from :versions
where not isempty(enrolment);
