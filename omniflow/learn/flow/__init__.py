"""RAFT for ceiling fisheyes: fine-tuning, scoring, test-time augmentation and flow for real footage."""
