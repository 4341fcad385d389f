"""Prints the seconds that PyHealth takes from MIMIC-III's files to its readmission samples, imports aside."""

import sys
import time
from datetime import timedelta

from pyhealth.datasets import MIMIC3Dataset
from pyhealth.tasks import ReadmissionPredictionMIMIC3

if __name__ == "__main__":
    folder, cache = sys.argv[1:]
    start = time.perf_counter()
    dataset = MIMIC3Dataset(
        folder, ["diagnoses_icd", "procedures_icd", "prescriptions"], cache_dir=cache, num_workers=2
    )
    samples = dataset.set_task(ReadmissionPredictionMIMIC3(timedelta(days=30)), num_workers=2)
    assert len(samples)
    print(time.perf_counter() - start)
