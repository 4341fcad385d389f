-- One row for each of the last five contacts.
select * from reporting.contact
where source = :source
order by contact_id desc
limit 5;
