"""A plain table of ratings, times or measures, as a frame with the names of `core.measures.COLUMNS`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from postedit.core.errors import InputError
from postedit.core.measures import label_column
from postedit.core.projects.modes import WITHOUT_DRAFT
from postedit.core.projects.segments import FROM_SCRATCH, File
from postedit.formats.hints import ROLES, Hints
from postedit.formats.tables import measure_headers as headers
from postedit.formats.tables.columns import is_known, lay_out
from postedit.formats.tables.format import read_sheets
from postedit.formats.tables.mqm import is_mqm_table
from postedit.formats.tables.sheet import Sheet, header_key
from postedit.formats.tables.times import MS_PER, TIME_ROLES, UNITLESS, milliseconds
from postedit.formats.tables.totals import without_totals
from postedit.formats.tables.units import VOCABULARY

_IDENTITY = ("document", "segment_id", "translator", "system")
_TEXTS = ("source", "mt", "post_edit", "reference")
_SCRATCH = (
    "from scratch",
    "from-scratch",
    "from_scratch",
    "scratch",
    "ht",
    "no mt",
    "human",
    "human translation",
)
_FRACTIONS = ("hter", "hbleu", "hchrf", "hwer", "ter", "bleu", "chrf", "wer", "meteor")


@dataclass(frozen=True, slots=True)
class MeasureTable:
    frame: pl.DataFrame
    remarks: tuple[str, ...]
    """How its columns were understood."""


def text_hints(roles: Mapping[str, str], source_lang: str = "", target_lang: str = "") -> Hints:
    """For the readers of texts, to which a column of measures is a label."""
    for name, role in roles.items():
        if role not in ROLES and not headers.is_measure_role(role):
            raise InputError(
                f"{name!r} is given the role {role!r}; the roles are {', '.join(ROLES)}, "
                "answer_NAME and the name of any measure"
            )
    return Hints(
        source_lang, target_lang, {name: role if role in ROLES else "label" for name, role in roles.items()}
    )


def read_measures(file: File, roles: Mapping[str, str]) -> list[MeasureTable]:
    """One for each sheet that has ratings, times or measures. None has in a table of texts alone."""
    hints = text_hints({name: "label" if role == "rating" else role for name, role in roles.items()})
    known = {*headers.KNOWN_HEADERS, *(header_key(name) for name in roles if not name.isdigit())}

    def recognise(cell: str) -> int:
        # Each counts the same, so that a system called HT does not outweigh the real headers.
        key = header_key(cell)
        return bool(key in known or headers.RATER.fullmatch(key) or is_known(cell, hints))

    tables, passed_over = [], []
    for sheet in read_sheets(file, recognise, headless=any(map(str.isdigit, roles))):
        if is_mqm_table(sheet):
            continue
        found = headers.measure_roles(sheet.header, roles, lay_out(sheet, hints, finished=True).roles)
        if "signature" in sheet.header:
            # In our own export every measure has its own name, so a column that resembles one is a label.
            found = [
                "label" if role != header and role in sheet.header and header not in roles else role
                for header, role in zip(sheet.header, found, strict=True)
            ]
        numbers = [role for role in found if role not in (*headers.TEXTS, "position", "answer_comment")]
        if any(map(headers.is_measure_role, numbers)) or UNITLESS in found:
            tables.append(_read(without_totals(sheet), found))
        else:
            passed_over.append(f"{file.name}: the sheet {sheet.name!r} has no measures and was skipped.")
    return [*tables[:-1], *(MeasureTable(last.frame, (*last.remarks, *passed_over)) for last in tables[-1:])]


def _read(sheet: Sheet, roles: list[str]) -> MeasureTable:
    cells = pl.DataFrame(
        list(sheet.rows), dict.fromkeys(map(str, range(len(roles))), pl.String), orient="row"
    )
    raters = [at for at, role in enumerate(roles) if role == "rating_given"]
    timed = any(role in MS_PER for role in roles)
    columns: dict[str, pl.Series] = {}
    read_as, headed = [], dict[str, str]()
    for at, (header, role) in enumerate(zip(sheet.header, roles, strict=True)):
        if role == "ignore" or (len(raters) > 1 and at in raters):
            continue
        name, values = _column(sheet, at, "label" if timed and role == UNITLESS else role, cells[str(at)])
        if name in columns and role not in ("label", "reference", "note"):
            cause = f"the columns {headed[name]!r} and {header!r} would both be the {name}"
            advice = "give each system rows of its own" if role == "mt" else "give one the role label"
            raise InputError(f"{cause}; {advice}", file=sheet.file, place=f"row {sheet.header_row}")
        name = f"{name} ({at + 1})" if name in columns else name
        columns[name], headed[name] = values, header
        if role != "label" and header_key(header) != header_key(role):
            read_as.append(f"{header} as {role}")
    frame, remarks = _with_scratch(pl.DataFrame(columns)), list(sheet.remarks)
    for name in ("system", "translator"):
        if name in headed and "signature" not in headed and frame[name].count():
            blank = frame[name].is_null()
            if name == "system" and "mode" in headed:
                blank &= ~frame["mode"].is_in(WITHOUT_DRAFT).fill_null(False)
            _refuse(
                sheet,
                roles.index(name),
                blank,
                f"is not a name, but other rows have a {name}; fill in every row",
            )
    if read_as:
        remarks.append(f"read {', '.join(read_as)}.")
    if len(raters) > 1:
        frame = _one_row_a_rater(sheet, frame, raters)
        scale = "rating" if "rating_given" in frame.columns else "score, since it is not on the 1–4 scale"
        remarks.append(f"each of {', '.join(sheet.header[at] for at in raters)} is one person's {scale}.")
    return MeasureTable(frame, tuple(f"{sheet.file}: {remark}" for remark in remarks))


def _column(sheet: Sheet, at: int, role: str, texts: pl.Series) -> tuple[str, pl.Series]:
    if role in _TEXTS:
        return role, texts
    texts = texts.str.strip_chars().replace("", None)
    if role in _IDENTITY or role in headers.TEXTS:
        return role, texts
    if role in VOCABULARY and texts.drop_nulls().str.to_lowercase().is_in(list(VOCABULARY[role])).all():
        return role, texts.str.to_lowercase().replace(VOCABULARY[role])
    if role in TIME_ROLES:
        return "time_ms", pl.Series(milliseconds(sheet, at, role), dtype=pl.Float64)
    if role == "edited":
        return role, texts.str.to_lowercase().is_in(["true", "1", "yes"])
    if role in headers.NUMBERS and role != "position":
        return role, _numbers(sheet, at, role, texts)
    # Only the file can say what 1.200 or 1,200 is, so a label of such numbers is written plainly here.
    grouped = texts.str.contains(
        rf"^-?[1-9]\d{{0,2}}[,\s{'.' if sheet.decimal_mark == ',' else ''}]\d{{3}}\b"
    ).any()
    if role.startswith("answer_") or grouped:
        try:
            texts = pl.Series(sheet.numbers(at), dtype=pl.Float64).cast(pl.String).str.strip_suffix(".0")
        except InputError:
            # Such a label would pass for a number, and might be a thousand times too small.
            misleads = (
                grouped
                and not role.startswith("answer_")
                and texts.cast(pl.Float64, strict=False).count() == texts.count()
            )
            if misleads or role in ("answer_da", "answer_score"):
                raise
    if role.startswith("answer_"):
        return role, texts
    if role == "position" and texts.drop_nulls().str.contains(r"^[0-9]+$").all():
        return role, texts.cast(pl.Float64)
    return ("rating_reason" if sheet.header[at] == "rating_reason" else label_column(sheet.header[at])), texts


def _numbers(sheet: Sheet, at: int, role: str, texts: pl.Series) -> pl.Series:
    values = texts.cast(pl.Float64, strict=False)
    whole = headers.NUMBERS.get(role) is int
    doubtful = (whole or sheet.decimal_mark == ",") and texts.str.contains(".", literal=True).any()
    if doubtful or values.is_finite().sum() < texts.count():
        values = pl.Series(sheet.numbers(at, whole=whole), dtype=pl.Float64)
    refuse = partial(_refuse, sheet, at)
    if role.startswith("rating_"):
        advice = f"for another scale, add --column '{sheet.header[at]}=answer_score'"
        refuse(
            ~values.is_in([1.0, 2.0, 3.0, 4.0]),
            f"is not a post-editability rating (1, 2, 3 or 4); {advice}",
        )
    refuse((values < 0) | (values > 1e12), f"cannot be the {role}, which must be from 0 to 1,000,000,000,000")
    if role in _FRACTIONS and (values > 2).sum() > (values > 0).sum() / 2 > 2:
        refuse(
            values > 2,
            f"looks like a percentage, like most values in the column; {role} must be a fraction, such as 0.25",
        )
    return values


def _refuse(sheet: Sheet, at: int, wrong: pl.Series, cause: str) -> None:
    if wrong.any():
        row = wrong.arg_true()[0]
        raise sheet.error(f"{sheet.rows[row][at]!r} {cause}", row, at)


def _with_scratch(frame: pl.DataFrame) -> pl.DataFrame:
    """A system such as `HT` is translating from scratch, unless it has a draft or a rating."""
    if "system" not in frame.columns:
        return frame
    scratch = pl.col("system").str.to_lowercase().is_in(_SCRATCH)
    for name in {"mt", "rating_given", "answer_da"}.intersection(frame.columns):
        scratch &= (pl.col(name).cast(pl.String).fill_null("") == "").all().over("system")
    return frame.with_columns(system=pl.when(scratch).then(pl.lit(FROM_SCRATCH)).otherwise("system"))


def _one_row_a_rater(sheet: Sheet, frame: pl.DataFrame, raters: list[int]) -> pl.DataFrame:
    if own := {"translator", "time_ms", "keystrokes", "post_edit"}.intersection(frame.columns):
        cause = (
            f"there are several raters' columns and one {min(own)} column; give each rater rows of their own"
        )
        raise InputError(cause, file=sheet.file, place=f"row {sheet.header_row}")
    if "segment_id" not in frame.columns:
        frame = pl.DataFrame([*frame, pl.Series("segment_id", map(str, range(1, len(sheet.rows) + 1)))])
    long = pl.concat(
        frame.with_columns(
            translator=pl.lit(sheet.header[at]), rating_given=pl.Series(sheet.numbers(at), dtype=pl.Float64)
        )
        for at in raters
    ).drop_nulls("rating_given")
    if long["rating_given"].is_in([1.0, 2.0, 3.0, 4.0]).all():
        return long
    return long.with_columns(answer_score=pl.col("rating_given").cast(pl.String)).drop("rating_given")
