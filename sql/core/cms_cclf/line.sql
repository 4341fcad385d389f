-- One row for each line of Parts A and B, and for each fill.
select * from cclf_line;
