"""Job definitions: take ids, call a service.

Each module here lists its jobs in `JOBS`, by the name under which services start them.
"""
