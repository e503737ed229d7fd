"""What the classifier learns from a tenant's own examples."""
