"""Changes of a team that are planned first, and then made in short steps."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("projects", sa.Column("revision", NUMBER, nullable=False, server_default="0"))
    op.add_column("projects", sa.Column("planned_at", sa.DateTime()))
    has_origin = sa.text("origin_id IS NOT NULL")
    op.create_index(
        "units_origin_ix", "units", ["origin_id"], sqlite_where=has_origin, postgresql_where=has_origin
    )
    op.create_table(
        "unit_changes",
        sa.Column("project_id", NUMBER, nullable=False),
        sa.Column("unit_id", NUMBER, nullable=False),
        sa.Column("position", NUMBER),
        sa.Column("system", sa.Text()),
        sa.Column("mode", sa.Text()),
        sa.Column("reassigned", sa.Boolean()),
        sa.Column("origin_id", NUMBER),
        sa.PrimaryKeyConstraint("project_id", "unit_id", name="unit_changes_pk"),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="unit_changes_project_id_fk", ondelete="CASCADE"
        ),
    )
