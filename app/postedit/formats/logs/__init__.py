"""Other tools' logs as our events, and our events as theirs."""
