"""Versioned prompt files and their renderer."""
