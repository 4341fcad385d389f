"""Claim anomaly flags and member risk scores, from claims files to reporting views."""

import os

# Idle OpenMP threads spin by default. Two tasks that train side by side would then starve each other.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
