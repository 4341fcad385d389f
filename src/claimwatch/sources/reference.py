"""Optional code tables, shared by all sources and always known: those of CMS's planned readmission algorithm."""

from claimwatch.sources.declaration import Code, Column, Source, Table, choice

TUVA = "(?:readmissions__)?"
SOURCE = Source(
    "reference",
    (
        Table(
            "ccs_icd9",
            r"\$?(?P<kind>dx|pr)ref.*",
            (
                Column("code", Code(), "ICD-9-CM CODE", required=True, may_be_blank=True),
                Column("category", Code(), "CCS CATEGORY", required=True),
            ),
        ),
        Table(
            "ccs_icd10",
            r"ccs.(?P<kind>dx|pr)10.map",
            (
                Column("code", Code(), "I10_DX", otherwise="I10_PR", required=True),
                Column("category", Code(), "CCS", required=True),
            ),
        ),
        Table(
            "planned_icd9",
            r"pra.v\d+.icd9",
            (
                Column("list", choice("always_planned potentially_planned acute"), "table", required=True),
                Column(
                    "code_type",
                    choice("ccs_procedure ccs_principal_diagnosis icd9_procedure icd9_principal_diagnosis"),
                    required=True,
                ),
                Column("code", Code(), required=True),
            ),
        ),
        Table(
            "planned_icd10_category",
            TUVA + r"(?P<list>acute.diagnosis.ccs|(?:always|potentially).planned.ccs.(?:diagnosis|procedure).category)",
            (Column("code", Code(), "ccs_diagnosis_category", otherwise="ccs_procedure_category", required=True),),
        ),
        Table(
            "planned_icd10_code",
            TUVA + r"(?P<list>acute.diagnosis.icd.10.cm|potentially.planned.icd.10.pcs)",
            (Column("code", Code(), "icd_10_cm", otherwise="icd_10_pcs", required=True),),
        ),
    ),
)
