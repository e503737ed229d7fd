"""File formats, each read into Markdown."""
