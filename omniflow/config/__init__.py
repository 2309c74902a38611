"""Typed settings. Every command-line flag is a key here."""
