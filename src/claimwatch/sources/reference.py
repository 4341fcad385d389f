"""Optional code tables, shared by all sources and always known: for planned readmissions, and for the claim rules."""

from claimwatch.sources.declaration import Code, Column, Date, Id, Integer, Source, Table, Text, choice, widths

TUVA = "(?:readmissions__)?"
SERVICE = Code(pad_to=5)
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
        Table(
            "ncci_pair",
            r"(?:.*[^a-z])?cci(?P<biller>pra|oph).*",
            (
                Column("column_1", SERVICE, required=True),
                Column("column_2", SERVICE, required=True),
                Column("effective_on", Date(), required=True),
                Column("deleted_on", Date(), required=True, may_be_blank=True),
                Column("modifier_indicator", choice("0 1 9"), required=True),
            ),
            header_words={
                "column_1": "column1",
                "column_2": "column2",
                "effective_on": "effective",
                "deleted_on": "deletion",
                "modifier_indicator": "modifier",
            },
            example="ccipra-* or ccioph-*",
        ),
        Table(
            "unit_limit",
            r"(?:.*[^a-z])?mue.?(?P<biller>practitioner|outpatient|dme).*",
            (
                Column("service", SERVICE, required=True),
                Column("most_units", Integer(), required=True),
                Column("indicator", Text()),
            ),
            header_words={"service": "hcpcs|cptcode", "most_units": ".*muevalue", "indicator": ".*adjudication"},
            example="MCR_MUE_*",
        ),
        Table(
            "add_on_code",
            r"aoc.*|.*add.?on.?code.*",
            (
                Column("edit_type", choice("1 2 3"), required=True),
                Column("add_on", SERVICE, required=True),
                Column("primary_service", SERVICE, required=True),
                Column("effective_day", Integer(1_900_001, 9_999_366), required=True),
                Column("deleted_day", Integer(0, 9_999_366), required=True, may_be_blank=True),
            ),
            fields=widths(
                "edit_type:1 add_on:5 ended:7 primary_service:5 primary_ended:7 effective_day:7 deleted_day:7"
            ),
            is_ragged=True,
            header_words={
                "edit_type": ".*edittype",
                "add_on": "addoncode$",
                "primary_service": "primarycode$",
                "effective_day": ".*editeff",
                "deleted_day": ".*editdel",
            },
            example="AOC_*",
        ),
        Table(
            "excluded_provider",
            r"updated[^a-z]*|leie.*",
            (
                Column("npi", Id(), required=True, may_be_blank=True),
                Column("authority", Text(), "EXCLTYPE"),
                Column("excluded_on", Date(), "EXCLDATE", required=True),
                Column("reinstated_on", Date(), "REINDATE"),
                Column("waived_on", Date(), "WAIVERDATE"),
            ),
            example="UPDATED.csv",
        ),
        Table(
            "provider_specialty",
            r"provider.?specialt.*",
            (
                Column("provider_id", Id(), required=True, otherwise="npi"),
                Column("specialty", Text(), required=True, may_be_blank=True),
            ),
        ),
    ),
)
