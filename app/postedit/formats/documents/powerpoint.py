"""PowerPoint presentations: slides, their tables, charts and diagrams, and the speaker's notes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from msgspec.structs import replace

from postedit.core.progress import Progress
from postedit.core.projects.places import Kind, Place
from postedit.core.projects.segments import Document, File, Segment
from postedit.formats.documents.inline.paragraphs import Cutter
from postedit.formats.documents.office import drawings
from postedit.formats.documents.office.drawings import DrawnParagraph
from postedit.formats.documents.office.language import ProofingLanguage
from postedit.formats.documents.office.package import Package
from postedit.formats.documents.office.tables import CellNumbers
from postedit.formats.documents.untranslated import untranslated_remarks
from postedit.formats.filter import Filter
from postedit.formats.hints import Hints
from postedit.formats.io import limits, zips
from postedit.formats.io.xml import Element, local_name, text_of

_KINDS: dict[str, Kind] = {"ftr": "footer", "dt": "footer", "sldNum": "footer", "hdr": "header"}
_HEADINGS = {"title": 1, "ctrTitle": 1, "subTitle": 2}
_ON_MASTER = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}
_BULLETS = ("buNone", "buChar", "buAutoNum", "buBlip")


@dataclass(frozen=True, slots=True)
class _Part:
    path: str
    prefix: str
    section: str
    kind: Kind | None = None
    """Of all its paragraphs."""
    is_design: bool = False
    """A layout or a master. Its placeholders hold prompts, which no slide shows."""


def _parts(package: Package) -> list[_Part]:
    """In the order of the slides. What several slides share comes once."""
    parts: dict[str, _Part] = {}
    designs: dict[str, None] = {}
    for number, (_, slide) in enumerate(package.listed("ppt/presentation.xml", "{*}sldId", "slide"), 1):
        section = f"Slide {number}" + (
            " (hidden)" if package.root(slide).get("show") in ("0", "false") else ""
        )
        parts.setdefault(slide, _Part(slide, f"slide{number}:", section))
        for index, path in enumerate(package.links(slide, "chart", "diagramData").values(), 1):
            parts.setdefault(path, _Part(path, f"slide{number}:figure{index}:", section, "label"))
        for path in package.links(slide, "notesSlide").values():
            parts.setdefault(path, _Part(path, f"notes{number}:", section, "note"))
        designs |= dict.fromkeys(_designs(package, slide))
    for path in designs:
        parts.setdefault(path, _Part(path, f"{PurePosixPath(path).stem}:", "Slide master", is_design=True))
    return list(parts.values())


def _designs(package: Package, path: str) -> list[str]:
    """The layout and the master from which a slide inherits, or the master of a layout."""
    layouts = [] if "slideMaster" in path else list(package.links(path, "slideLayout").values())
    return [
        *layouts,
        *(one for own in layouts or [path] for one in package.links(own, "slideMaster").values()),
    ]


def _placeholder(paragraph: Element) -> Element | None:
    shape = next(paragraph.iterancestors("{*}sp"), None)
    return None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


def _role(paragraph: Element) -> str:
    """The type of its placeholder; empty if it is in none."""
    return "" if (placeholder := _placeholder(paragraph)) is None else placeholder.get("type", "obj")


def _level(paragraph: Element) -> int:
    level = "" if (own := paragraph.find("{*}pPr")) is None else own.get("lvl", "")
    return int(level) + 1 if level in tuple("012345678") else 1


def _inherited(paragraph: Element, designs: list[Element]) -> list[Element]:
    """The properties that a shape's paragraphs of one level inherit (ECMA-376, part 1, 19.3.1.36 and 19.3.1.52)."""
    body, placeholder, role = paragraph.getparent(), _placeholder(paragraph), _role(paragraph)
    styles = [] if body is None else body.findall("{*}lstStyle")
    for design in designs if placeholder is not None else ():
        is_layout = local_name(design) == "sldLayout"
        for shape in design.iter("{*}sp"):
            if (other := shape.find("{*}nvSpPr/{*}nvPr/{*}ph")) is None or placeholder is None:
                continue
            same_index = other.get("idx", "0") == placeholder.get("idx", "0")
            if same_index if is_layout else other.get("type") == _ON_MASTER.get(role, role):
                styles += shape.findall("{*}txBody/{*}lstStyle")
        styles += (
            design.findall(f"{{*}}txStyles/{{*}}{_ON_MASTER.get(role, role)}Style") if role.isalpha() else []
        )
    return [one for style in styles for one in style.findall(f"{{*}}lvl{_level(paragraph)}pPr")]


def _place(paragraph: Element, properties: list[Element]) -> Place:
    role = _role(paragraph)
    if role in _HEADINGS:
        return Place(kind="heading", level=_HEADINGS[role])
    bullet = next((name for own in properties for name in map(local_name, own) if name in _BULLETS), "buNone")
    if bullet != "buNone":
        return Place(kind="list_item", level=_level(paragraph))
    return Place(kind=_KINDS.get(role, "paragraph"))


def _paragraphs(package: Package, part: _Part, hints: Hints) -> Iterator[tuple[DrawnParagraph, Place]]:
    """A slide's title comes first, wherever it is among the shapes."""
    elements = [one for one in package.root(part.path).iter("{*}p") if not (part.is_design and _role(one))]
    elements.sort(key=lambda one: _HEADINGS.get(_role(one)) != 1)
    designs, cells = [package.root(path) for path in _designs(package, part.path)], CellNumbers()
    inherited: dict[tuple[Element | None, int], list[Element]] = {}
    for paragraph in drawings.drawn_paragraphs(package, elements, Cutter(hints, part.prefix)):
        if not paragraph.cut.sentences:
            continue
        if (key := (paragraph.element.getparent(), _level(paragraph.element))) not in inherited:
            inherited[key] = _inherited(paragraph.element, designs)
        properties = paragraph.element.findall("{*}pPr") + inherited[key]
        if part.kind != "label":
            paragraph.alignment = next(filter(None, (one.get("algn") for one in properties)), "l")
        place = Place(kind=part.kind) if part.kind else cells.place(paragraph.element)
        yield paragraph, replace(place or _place(paragraph.element, properties), section=part.section)


def _untranslated(package: Package, parts: list[_Part]) -> Iterator[tuple[str, str]]:
    for root in (package.root(part.path) for part in parts):
        yield from drawings.picture_descriptions(root)
        yield from (("Equations", text_of(equation)) for equation in root.iter("{*}oMath"))
        yield from (("Screen tips of links", link.get("tooltip", "")) for link in root.iter("{*}hlinkClick"))
        yield from (("Embedded objects", one.get("progId", "object")) for one in root.iter("{*}oleObj"))
        yield from (("Text that PowerPoint computes in fields", text_of(one)) for one in root.iter("{*}fld"))
    for root in package.roots(r"ppt/comments/[^/]*\.xml"):
        yield from (("Comments", text_of(comment)) for comment in root)
    for root in package.roots(r"ppt/charts/chartEx[0-9]*\.xml"):
        yield from (("Charts of PowerPoint 2016's new types", text_of(one)) for one in root.iter("{*}strDim"))


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    segments: list[Segment] = []
    remarks: list[str] = []
    with zips.opened(file) as archive:
        package = Package(file, archive)
        parts = _parts(package)
        for index, part in enumerate(parts):
            for paragraph, place in _paragraphs(package, part, hints):
                segments += paragraph.cut.segments(place)
            if labels := drawings.chart_segments(package, part.path, part.prefix, part.section):
                segments += labels
                remarks = [drawings.CHART_REMARK]
            limits.check_count(file.name, len(segments))
            progress(index, len(parts))
        remarks += untranslated_remarks(_untranslated(package, parts))
    return [Document(file.name, "pptx", file, tuple(segments), hints.source_lang, remarks=tuple(remarks))]


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    language = ProofingLanguage.of(hints.target_lang, hints.source_lang) if hints.target_lang else None
    with zips.opened(file) as archive:
        package = Package(file, archive)
        changed, diagrams = set(), []
        for part in _parts(package):
            for paragraph, _ in _paragraphs(package, part, hints):
                if paragraph.write(translations, hints, language):
                    changed.add(part.path)
                if "/diagrams/" in part.path:
                    diagrams.append(paragraph.cut)
            if drawings.write_chart_labels(package, part.path, part.prefix, translations):
                changed.add(part.path)
        changed |= drawings.write_diagram_drawings(package, diagrams, translations, hints, language)
        return package.saved(changed)


FILTER = Filter(read_documents=read_documents, write_translation=write_translation, splits_sentences=True)
