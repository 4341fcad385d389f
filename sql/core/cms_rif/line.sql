-- One row for each line of an inpatient, outpatient, nursing facility, home health or hospice claim.
select * from rif_facility;
