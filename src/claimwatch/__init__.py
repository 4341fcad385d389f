"""Claim anomaly flags and member risk scores, from claims files to reporting views."""
