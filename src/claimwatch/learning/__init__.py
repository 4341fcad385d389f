"""Training, written once for every scorer: splits, candidates, calibration, metrics, reasons and the registry."""
