-- Each of Medicare's sources has partitions of its own, so that reading one does not scan another.
create table core.claim_cclf partition of core.claim for values in ('cms_cclf');
create table core.claim_rif partition of core.claim for values in ('cms_rif');
create table core.claim_line_cclf partition of core.claim_line for values in ('cms_cclf');
create table core.claim_line_rif partition of core.claim_line for values in ('cms_rif');
