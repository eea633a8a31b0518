"""Keeps a backup of sample data at the present schema, which the tests must open ever after.

Run it at each release that adds a migration: `python scripts/keep_schema.py`.
"""

import json
import tempfile
from pathlib import Path

from postedit.core.batches import Batch, SentVisit
from postedit.services import access, accounts, backups, demo, editing, ingest, links, results
from postedit.services.settings import Settings
from postedit.services.workbench import Workbench, open_workbench
from postedit.storage import schema

KEPT = Path(__file__).resolve().parent.parent / "tests" / "data" / "schemas"
COLUMNS = ("segment_id", "translator", "system", "status", "post_edit", "time_ms", "keystrokes", "hter_edits")


def fill(bench: Workbench) -> None:
    """The demo, an account, and one segment typed as the editor would send it."""
    token = str(demo.add_demo(bench, "")).rpartition("/")[2]
    accounts.invite(bench, access.OPERATOR, "manager@example.org", "manager")
    sitting = editing.take_turn(
        bench, token, editing.Claim(links.welcome(bench, token).link.terms_digest), ""
    )
    events = [
        (0, 0, "open", "", "Hola", "", None, None),
        (1, 900, "key", "!", "", "", None, None),
        (2, 900, "edit", "type", "!", "", 4, None),
        (3, 2000, "close", "confirm", "Hola!", "", None, None),
    ]
    ingest.store(bench, [ingest.Delivery(token, Batch(sitting.turn, [SentVisit(1, 1, events)]))])


def main() -> None:
    with tempfile.TemporaryDirectory() as home, open_workbench(Settings(home=home, database_url="")) as bench:
        fill(bench)
        table = results.fresh_measures(bench, access.grant_by_name(bench, demo.NAME))
        names = [column.name for column in table.columns]
        rows = [
            json.dumps({name: row[names.index(name)] for name in COLUMNS}, ensure_ascii=False)
            for row in table.rows
        ]
        with bench.db.read() as tx:
            revision = schema.revision(tx)
        KEPT.mkdir(parents=True, exist_ok=True)
        (KEPT / f"{revision}.zip").write_bytes(b"".join(backups.backup(bench.db, access.OPERATOR)))
        (KEPT / f"{revision}.jsonl").write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
