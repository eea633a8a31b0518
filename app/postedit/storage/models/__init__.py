"""The tables. Alembic's migrations make them; nothing else does."""
