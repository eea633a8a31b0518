"""Changes of a team that are planned first, and then made in short steps, and quick joins within a new project."""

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
    op.create_index("units_segment_ix", "units", ["project_id", "segment_number"])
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
    _keep_no_statistics_of_owners()


def _keep_no_statistics_of_owners() -> None:
    """For an id that is newer than its statistics, PostgreSQL expects one row, and may plan a quadratic join."""
    if (connection := op.get_bind()).dialect.name == "sqlite":
        return
    for (_, table), columns in sa.inspect(connection).get_multi_columns().items():
        for name in {column["name"] for column in columns} & {"project_id", "assignment_id"}:
            # Naming the type again rewrites nothing, and drops the statistics that there are.
            op.execute(f"ALTER TABLE {table} ALTER {name} TYPE bigint, ALTER {name} SET STATISTICS 0")
