"""Order, waiting and retry policy."""
