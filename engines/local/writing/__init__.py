"""The local writer: chooses the passage that answers, and quotes it."""
