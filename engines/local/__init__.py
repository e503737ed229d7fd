"""The engine that needs no key: encoders and rules."""
