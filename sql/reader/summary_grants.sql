-- All that the reader of summaries may do. It is given views by name, so that one which an upgrade adds stays closed.
-- File names and notes can hold a member's id, so those columns are left out.
grant connect on database :database to :role;
grant usage on schema reporting to :role;

select format('grant select (%s) on reporting.%I to %I', string_agg(quote_ident(column_name), ', '), table_name, :name)
from information_schema.columns
where
    table_schema = 'reporting'
    and table_name in (
        'claim_queue_weight', 'freshness', 'load_audit', 'model', 'model_metric', 'model_training',
        'monthly_calibration', 'monthly_drift', 'monthly_outcome', 'monthly_readmission', 'monthly_use',
        'monthly_use_by_plan', 'monthly_volume', 'provider_anomaly', 'publication', 'quality_check', 'review_hit_rate',
        'subgroup', 'warning'
    )
    and column_name not in ('decision_note', 'file', 'problem')
    and (column_name != 'message' or table_name = 'warning')
group by table_name;
