"""Recognizers from before deep learning, on scikit-learn and scipy."""
