"""What lies outside: channels, knowledge sources, accounts, files and secrets."""
