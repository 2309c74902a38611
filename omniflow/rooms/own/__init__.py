"""A user's own room, from a glTF or .blend file."""
