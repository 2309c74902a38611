"""Props, and how each is fitted to the motion of the person who uses it."""
