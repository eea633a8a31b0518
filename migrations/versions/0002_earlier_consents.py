"""Keeps the terms that a translator agreed to before the present ones."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "assignments", sa.Column("earlier_consents", sa.Text(), nullable=False, server_default="[]")
    )
