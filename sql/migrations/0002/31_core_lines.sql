alter table core.claim
add column claim_key bigint, -- identifies the claim: its payer, its id and its member
add column record integer, -- its row in its file, where a claim is one row
add column sent_digest bigint, -- of its rows as they were sent, if it was never adjusted
add column lines_digest bigint,
add column data_source text,
add column clinician_id text collate "C",
add column revenue_centers text,
add column allowed_amount numeric(14, 2),
add column charge_amount numeric(14, 2);

update core.claim set claim_key = hashtextextended(claim_id, hashtextextended(coalesce(member_id, ''), 0));
alter table core.claim alter column claim_key set not null;

-- One row for each line of each version of each claim.
create table core.claim_line (
    claim_key bigint not null,
    known_on date not null,
    replaced_on date,
    service_date date,
    line_number integer not null,
    is_denied boolean not null default false,
    source text not null,
    claim_id text collate "C" not null,
    member_id text collate "C",
    service text,
    modifiers text,
    revenue_center text,
    clinician_id text collate "C",
    units numeric(14, 2),
    paid_amount numeric(14, 2) not null,
    allowed_amount numeric(14, 2),
    charge_amount numeric(14, 2)
) partition by list (source);
create table core.claim_line_synpuf partition of core.claim_line for values in ('cms_synpuf');
create table core.claim_line_plan partition of core.claim_line for values in ('claims');
create table core.claim_line_other partition of core.claim_line default;

alter table core.drug_fill
add column claim_key bigint,
add column sent_digest bigint,
add column claim_id text collate "C",
add column ndc text,
add column quantity numeric(14, 2),
add column days_supply numeric(14, 2),
add column prescriber_id text collate "C",
add column pharmacy_id text collate "C",
add column allowed_amount numeric(14, 2);

alter table core.member
add column plans jsonb, -- each named plan, with its spans
add column dual_status text,
add column hospice_until date,
add column attributes jsonb;

-- One row for each payer's claims in each full resend, and one for its fills: their range of service dates.
alter table core.plan_resend rename to resend;
alter table core.resend
drop constraint plan_resend_pkey,
add column source text not null default 'claims',
add column is_fill boolean not null default false,
add column sender text; -- the payer's data_source in lower case, if the rows name it
drop table core.plan_last_sent;

-- One row for each thing that the code tables say of a diagnosis or DRG of a source.
create table core.description (
    source text not null,
    kind text not null,
    code text not null,
    description text not null,
    primary key (source, kind, code)
);
