"""Room templates, to copy and edit."""
