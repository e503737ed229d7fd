"""Where a tenant's documents come from."""
