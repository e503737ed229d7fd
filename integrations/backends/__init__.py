"""Clients for a tenant's own systems. Each makes one attempt, since retries belong to Temporal."""
