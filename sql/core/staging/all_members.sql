-- Every member is built.
create temporary view span_to_build as select * from delivered_span;
create temporary view claim_to_build as select * from claim_built;
