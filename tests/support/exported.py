"""Reading what a project exports."""

import csv
import io

from postedit.services import exports, unit_measures


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data if isinstance(data, str) else data.decode(), newline="")))


def exported(bench, grant, kind, *arguments):
    unit_measures.bring_up_to_date(bench, grant.project.id)
    return b"".join(exports.export(bench, grant, kind, *arguments).chunks)


def measures(bench, grant):
    return csv_rows(exported(bench, grant, "measures"))
