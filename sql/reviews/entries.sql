-- One row for each entry that is being recorded.
create temporary table entry (
    number integer not null,
    source text,
    subject text not null,
    subject_id text collate "C" not null,
    scorer text,
    decision text,
    note text,
    amount numeric(14, 2),
    review_key text
) on commit drop;
