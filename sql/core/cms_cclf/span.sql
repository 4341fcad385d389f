-- One row for each span of enrolment of each member whom a delivery lists.
select * from cclf_span;
