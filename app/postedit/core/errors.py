"""Users' mistakes. Each interface turns this one family into a message in one place."""


class PosteditError(Exception):
    """A problem that the user can mend; its text says how."""


class InputError(PosteditError, ValueError):
    """Bad input. For a file, the message names the file, the place in it and the cause."""

    def __init__(self, cause: str, *, file: str = "", place: str = "") -> None:
        where = ", ".join(part for part in (file, place) if part)
        super().__init__(f"{where}: {cause}" if where else cause)


class LimitError(InputError):
    """Input past a stated limit of size or nesting."""


class NotFoundError(PosteditError):
    """The thing does not exist, or the caller may not know that it does."""


class NotSignedInError(PosteditError):
    """The caller has no valid session or token."""


class ForbiddenError(PosteditError):
    """The caller is known, and may not do this."""


class ConflictError(PosteditError):
    """The request is well formed, and the present state does not allow it."""


class RateError(PosteditError):
    """Too many attempts in too short a time."""


class UnavailableError(PosteditError):
    """The database or another service cannot be used just now. Nothing was changed; try again later."""
