"""Real recordings, turned into data sets."""
