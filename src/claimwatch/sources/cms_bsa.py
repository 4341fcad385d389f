"""CMS 2008 Basic Stand Alone inpatient claims: no member, provider or date. Its dictionaries are optional."""

from claimwatch.sources.declaration import Code, Column, Id, Integer, Money, Source, Table, Text

CLAIM = Table(
    "bsa_claim",
    r".*BSA.*Inpatient.*Claims.*",
    (
        Column("claim_id", Id(), "IP_CLM_ID", required=True),
        Column("sex", Integer(1, 2), "BENE_SEX_IDENT_CD", required=True),
        Column("age_band", Integer(1, 6), "BENE_AGE_CAT_CD", required=True),
        Column("base_drg", Integer(1, 311), "IP_CLM_BASE_DRG_CD", required=True),
        # Blank means no procedure; 00 is a real code.
        Column("procedure", Code(pad_to=2), "IP_CLM_ICD9_PRCDR_CD", required=True, may_be_blank=True),
        Column("stay_band", Integer(1, 4), "IP_CLM_DAYS_CD", required=True),
        Column("paid_amount", Money(), "IP_DRG_QUINT_PMT_AVG", required=True),
        Column("payment_quintile", Integer(1, 5), "IP_DRG_QUINT_PMT_CD", required=True),
    ),
    key=("claim_id",),
    amount="paid_amount",
    required=True,
    warnings={"payment below zero": "paid_amount < 0"},
)
DRG_NAME = Table(
    "bsa_drg_name",
    r"DiagnosisRelatedGroupNames",
    (
        Column("base_drg", Integer(1, 311), "IP_CLM_BASE_DRG_CD", required=True),
        Column("description", Text(), "Diagnosis related group", required=True),
    ),
    key=("base_drg",),
)
PROCEDURE_NAME = Table(
    "bsa_procedure_name",
    r"InternationalClassificationOfDiseasesNames",
    (
        Column("procedure", Code(pad_to=2), "IP_CLM_ICD9_PRCDR_CD", required=True, may_be_blank=True),
        Column("description", Text(), "International Classification of Diseases", required=True),
    ),
    key=("procedure",),
)

SOURCE = Source("cms_bsa", (CLAIM, DRG_NAME, PROCEDURE_NAME))
