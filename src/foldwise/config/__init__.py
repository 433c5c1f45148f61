"""The config: its text, its schema, and the defaults under a user's keys."""
