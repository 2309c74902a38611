"""Motion that the project makes itself, from the key poses and gaits in actions.yaml."""
