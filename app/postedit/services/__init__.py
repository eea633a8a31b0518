"""Use cases, shared by the commands, the web app and the jobs."""
