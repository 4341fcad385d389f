-- One row for each line of a carrier or equipment claim.
select * from rif_supplier;
