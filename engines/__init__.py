"""Reading and writing language."""
