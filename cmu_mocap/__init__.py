"""The catalogue of CMU trials: labels only, no motion. docs/motion.md describes the columns."""
