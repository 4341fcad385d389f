-- A carrier claim's lines. Each list has one item a line, blank ones too, separated by commas.
alter table raw.synpuf_carrier
add column line_services text,
add column line_clinicians text,
add column line_paid text,
add column line_allowed text;
