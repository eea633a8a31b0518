"""Learning from finished post-edits. Import these modules in jobs and commands, never in a request."""
