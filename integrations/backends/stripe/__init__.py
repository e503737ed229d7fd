"""Stripe, as a source of accounts and as the performer of refunds."""
