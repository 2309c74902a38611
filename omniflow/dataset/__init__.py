"""The stored format (docs/format.md): writing, reading, checking and counting."""
