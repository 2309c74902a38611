"""Training, testing and using recognizers and flow estimators."""
