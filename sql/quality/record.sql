-- One check's verdict.
insert into ledger.check_result (
    source, stage, dated_on, inputs, subject, check_name, severity, passed, rows_checked, observed,
    suite, expectation, low, high
)
values (
    :source, :stage, :dated_on, :inputs, :subject, :check_name, :severity, :passed, :rows_checked, :observed,
    :suite, :expectation, :low, :high
);
