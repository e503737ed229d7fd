"""One file a step: load, call, save."""
