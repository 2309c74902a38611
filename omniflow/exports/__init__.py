"""Data sets in other tools' formats. To add one, write a function that takes a `Job`, and list it in formats.py."""
