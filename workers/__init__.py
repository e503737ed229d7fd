"""A member of the fleet."""
