import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import MetaData, text

from postedit.storage.schema import all_tables
from tests.support.app import make_project


def test_the_migrations_make_exactly_the_tables_of_the_models(app):
    def ours(name, kind, _):
        return not (kind == "table" and name.startswith("huey_"))

    with app.db.read() as tx:
        context = MigrationContext.configure(tx.connection(), opts={"include_name": ours})
        assert compare_metadata(context, all_tables()) == []


def test_every_constraint_has_the_name_that_its_model_gives_it(app):
    found = MetaData()
    with app.db.read() as tx:
        found.reflect(tx.connection())
    for name, table in all_tables().tables.items():
        names = {one.name for one in found.tables[name].constraints if one.name}
        assert names <= {one.name for one in table.constraints}


def test_tables_that_sqlite_made_anew_have_their_options(sqlite_app):
    with sqlite_app.db.read() as tx:
        sql = dict(tx.execute(text("SELECT name, sql FROM sqlite_master")).all())
    assert "AUTOINCREMENT" in sql["leases"]
    assert "WITHOUT ROWID" in sql["totals"]
    assert "WHERE standing = 'overtaken'" in sql["visits_overtaken_ix"]


@pytest.mark.parametrize("app", ["postgresql"], indirect=True)
def test_postgresql_plans_for_a_new_project_as_for_an_old_one(app):
    """A new table with one of these columns needs `SET STATISTICS 0` in its migration."""
    make_project(app)
    with app.db.write() as tx:
        tx.execute(text("ANALYZE"))
        known = set(tx.scalars(text("SELECT attname FROM pg_stats WHERE tablename = 'units'")))
        gathered = tx.scalars(
            text(
                "SELECT relname FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid "
                "WHERE relkind = 'r' AND attname IN ('project_id', 'assignment_id') "
                "AND attstattarget IS DISTINCT FROM 0"
            )
        ).all()
    assert (gathered, known & {"project_id", "status"}) == ([], {"status"})
