"""The column of attention checks, however it is spelt."""

from msgspec import structs

from postedit.core.crowds import attention
from postedit.core.errors import InputError
from postedit.core.projects.segments import Document, Segment, label_names
from postedit.formats.tables.sheet import header_key


def with_attention_checks(document: Document) -> Document:
    """Each check has the one label that `attention` names, with rules that can be read."""
    columns = sorted(
        name for name in label_names(document.segments) if header_key(name) == header_key(attention.LABEL)
    )
    if not columns:
        return document

    def checked(segment: Segment) -> Segment:
        labels = {name: value for name, value in segment.labels.items() if name not in columns}
        try:
            if any(name in draft.labels for draft in segment.drafts for name in columns):
                raise InputError(
                    "its rows have different attention checks; use only one row for each attention check"
                )
            if attention.rules_of(rules := "\n".join(segment.labels.get(name, "") for name in columns)):
                labels[attention.LABEL] = rules.strip()
        except InputError as error:
            raise InputError(str(error), file=document.name, place=f"segment {segment.id}") from None
        return structs.replace(segment, labels=labels)

    return document.with_segments(map(checked, document.segments))
