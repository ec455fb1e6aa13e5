"""The high-low id: session, counter and class, and their base-36 text."""

import re
import string
from dataclasses import dataclass
from typing import Literal

from ._errors import INVALID_PARAMETER, INVALID_TEXT, OUT_OF_RANGE, InvalidInput

Fill = Literal["#", "0"]

COUNTERS_PER_SESSION = 36**6
NUMBER_LENGTH = 6
CLASS_LENGTH = 3
DIGITS = string.digits + string.ascii_lowercase

_ID_LENGTH = 2 * NUMBER_LENGTH + CLASS_LENGTH
_SESSIONS_PER_NODE = 36**4
# int() alone would also take signs, underscores and the digits of other scripts.
_FIELD = re.compile("#*[0-9a-zA-Z]+|[0-9a-zA-Z]+#+")


@dataclass(frozen=True, order=True, slots=True)
class Id:
    """The parts of an id. Ids order as on the server, and str() prints as it does."""

    session: int
    counter: int
    class_number: int

    def __post_init__(self) -> None:
        require_range("session", self.session, 0, COUNTERS_PER_SESSION - 1)
        require_range("counter", self.counter, 0, COUNTERS_PER_SESSION - 1)
        require_range("class number", self.class_number, 0, 36**CLASS_LENGTH - 1)

    def __str__(self) -> str:
        return self.text()

    @property
    def class_name(self) -> str:
        return base36(self.class_number)

    @property
    def node(self) -> int:
        return self.session // _SESSIONS_PER_NODE

    @property
    def url(self) -> str:
        """Filled with 0, since # would end a URL's path."""
        return self.text("0")

    def text(self, fill: Fill = "#") -> str:
        require_fill(fill)
        return (base36(self.session).rjust(NUMBER_LENGTH, fill)
                + base36(self.counter).rjust(NUMBER_LENGTH, fill)
                + self.class_name.rjust(CLASS_LENGTH, fill))


def parse(text: str) -> Id:
    """Reads any spelling that the server takes."""
    bare = _stripped("an id", text)
    if len(bare) != _ID_LENGTH:
        raise _malformed("id", text, f"an id has {_ID_LENGTH} characters")
    fields = bare[:NUMBER_LENGTH], bare[NUMBER_LENGTH:-CLASS_LENGTH], bare[-CLASS_LENGTH:]
    return Id(*(_read_field(field, "id", text) for field in fields))


def is_valid(text: str) -> bool:
    try:
        parse(text)
    except InvalidInput:
        return False
    return True


def make(session: int, counter: int, id_class: str) -> Id:
    """The id with these parts. It reserves nothing: new ids come from an allocator."""
    return Id(session, counter, _class_number(id_class))


def class_name(id_class: str) -> str:
    """Any spelling of a class, in lower case and without fill."""
    return base36(_class_number(id_class))


def base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return base36(rest) + DIGITS[digit] if rest else DIGITS[digit]


def _read_field(field: str, what: str, whole: str) -> int:
    if not _FIELD.fullmatch(field):
        raise _malformed(what, whole, f'{field!r} is not base-36 digits with "#" on one side')
    return int(field.strip("#"), 36)


def require_fill(fill: str) -> None:
    if fill not in ("#", "0"):
        raise InvalidInput(INVALID_PARAMETER, f'the fill must be "#" or "0", not {fill!r}')


def require_range(what: str, value: int, lowest: int, highest: int,
                  sqlstate: str = OUT_OF_RANGE) -> None:
    if not isinstance(value, int):
        raise TypeError(f"a {what} must be an int, not {type(value).__name__}")
    if not lowest <= value <= highest:
        raise InvalidInput(sqlstate, f"{what} {value} is outside {lowest} to {highest}")


def _class_number(text: str) -> int:
    bare = _stripped("a class", text)
    if not 1 <= len(bare) <= CLASS_LENGTH:
        raise _malformed("class", text, f"a class has 1 to {CLASS_LENGTH} characters")
    return _read_field(bare, "class", text)


def _stripped(what: str, text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    return text.strip(string.whitespace)


def _malformed(what: str, text: str, cause: str) -> InvalidInput:
    return InvalidInput(INVALID_TEXT, f"invalid {what} {text!r:.60}: {cause}")
