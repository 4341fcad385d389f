-- One row for each live claim.
select scores.create_worklist('claim_anomaly', 'scores.claim', $$
select
    edition.source,
    risk.claim_id,
    risk.member_id,
    risk.provider_id,
    edition.as_of,
    edition.model_id,
    risk.score,
    place.rank,
    risk.is_flagged,
    risk.reasons,
    risk.claim_type,
    risk.service_date,
    risk.paid_amount,
    risk.expected_amount,
    risk.excess_amount,
    (
        select min(flag.flagged_on) from scores.first_flag as flag
        where
            risk.is_flagged and (flag.source, flag.claim_id) = (edition.source, risk.claim_id)
            and coalesce(flag.member_id = risk.member_id, true)
    ) as first_flagged_on,
    scores.percentile(risk.score) as percentile,
    risk.payment_percentile, risk.stay_percentile, risk.units_percentile, risk.coding_percentile,
    risk.expectation_percentile, risk.pca_mahalanobis_percentile, risk.knn_distance_percentile,
    risk.knn_density_percentile, risk.lof_percentile, risk.ensemble_percentile,
    risk.claim_version,
    decision.decision, decision.decided_by, decision.decided_at, decision.note as decision_note,
    risk.care_setting,
    risk.claim_key,
    decision.amount as decision_amount
from {rows}
left join scores.decision as decision
    on
        (decision.source, decision.subject, decision.subject_id, decision.claim_version)
        = (edition.source, 'claim', risk.claim_id, risk.claim_version)
$$, is_long => true);

-- One row for each undecided flag that was first raised, on this version of its claim, in the last seven days.
create or replace view reporting.claim_new_flag as
select claim.*
from reporting.claim_anomaly as claim
inner join scores.first_flag as flag
    on (claim.source, claim.claim_id, claim.claim_version) = (flag.source, flag.claim_id, flag.claim_version)
where claim.is_flagged and claim.decision is null and flag.flagged_on > claim.as_of - 7;

comment on view reporting.claim_anomaly_history is 'The rows of claim_anomaly for every published date.';
comment on view reporting.claim_new_flag is
'The rows of claim_anomaly that were newly flagged in the seven days to as_of and have no decision.';

select scores.describe(
    'reporting.claim_anomaly',
    'One row for each live claim, with how much it stands out and why. A flag is a lead, not a finding.',
    'source', 'The family of files that the claim came from.',
    'claim_id', 'The claim''s id in its source.',
    'member_id', 'The member''s id in the source; empty in cms_bsa.',
    'provider_id', 'The facility or biller; empty in cms_bsa.',
    'as_of', 'The date of the run.',
    'model_id', 'The model that gave the score; see reporting.model.',
    'score', 'How much the claim stands out in its setting: 2 is one claim in 100, 3 one in 1,000.',
    'rank', '1 is the highest score in the source. Ties go by claim id.',
    'is_flagged', 'Above the flag percentile for its setting, or with a clear excess, or a rule''s dollars.',
    'reasons', 'What stands out and which rules it breaks, separated by semicolons.',
    'claim_type', 'Inpatient for a hospital admission, outpatient for any other facility''s bill, or professional.',
    'service_date', 'The first day of service, if the claim has one.',
    'paid_amount', 'What was paid, in dollars.',
    'expected_amount', 'The usual payment for such a claim; under the baseline, the median payment.',
    'excess_amount', 'Dollars at stake: the sum of its lines'', as in claim_line.',
    'first_flagged_on', 'The first published date on which the claim was flagged; empty if it is not now.',
    'percentile', 'The score as a percentile of the training claims of its setting.',
    'payment_percentile', 'The percentile of how far the payment exceeds the expected one.',
    'stay_percentile', 'The percentile of how far an inpatient stay exceeds the expected one.',
    'units_percentile', 'The percentile of how far the units exceed the expected ones.',
    'coding_percentile', 'The percentile of how badly the codes, sex and age fit each other.',
    'expectation_percentile', 'The percentile of those four checks together, if that detector ran.',
    'pca_mahalanobis_percentile', 'The percentile of the Mahalanobis distance, if that detector ran.',
    'knn_distance_percentile', 'The percentile of the distance to the k-th neighbour, if that detector ran.',
    'knn_density_percentile', 'The percentile of the mean distance to k neighbours, if that detector ran.',
    'lof_percentile', 'The percentile of the local outlier factor, if that detector ran.',
    'ensemble_percentile', 'The percentile of the outlier ensemble, if that detector ran.',
    'claim_version', 'A number that changes whenever the claim''s payment, dates or codes do.',
    'care_setting', 'Where the care was given, as in reporting.claim. A claim is judged among those of its setting.',
    'claim_key', 'Identifies the claim within its source.',
    'decision_amount', 'The dollars found to be overpaid, if the decision gave them.'
);
select scores.describe_decisions('reporting.claim_anomaly');
select scores.describe_like('reporting.claim_anomaly_history', 'reporting.claim_anomaly');
select scores.describe_like('reporting.claim_new_flag', 'reporting.claim_anomaly');
