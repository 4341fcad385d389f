-- One ledger entry.
insert into ledger.file (
    file_id, source, path, part, raw_table, delivered_on, stamp, reading, tolerance, content,
    status, message, rows_loaded, rows_rejected, rows_skipped, amount_loaded, amount_rejected
)
values (
    :file_id, :source, :path, :part, :raw_table, :delivered_on, :stamp, :reading, :tolerance, :content,
    :status, :message, :loaded, :rejected, :skipped, :amount_loaded, :amount_rejected
);
