"""What clinical codes mean. A code is its ICD revision and its text without the dot: 9:41001, 10:I214."""

from claimwatch.codes.chapters import chapter, procedure_group
from claimwatch.codes.charlson import CHARLSON_WEIGHTS, charlson_conditions, charlson_index
from claimwatch.codes.drgs import complications, describe_drg, drg_type
from claimwatch.codes.tables import (
    clinical_words,
    describe,
    describe_procedure,
    diagnosis_group,
    stems,
    without_leading_zeros,
)

__all__ = [
    "CHARLSON_WEIGHTS",
    "chapter",
    "charlson_conditions",
    "charlson_index",
    "clinical_words",
    "complications",
    "describe",
    "describe_drg",
    "describe_procedure",
    "diagnosis_group",
    "drg_type",
    "procedure_group",
    "stems",
    "without_leading_zeros",
]
