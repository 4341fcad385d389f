-- One row for each span of fee-for-service enrolment.
select * from rif_span;
