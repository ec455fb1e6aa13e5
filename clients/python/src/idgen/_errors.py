"""The errors, and the SQLSTATEs that the client raises itself or acts on."""

CANNOT_CONNECT = "08001"
CONNECTION_FAILURE = "08006"
OUT_OF_RANGE = "22003"
SEQUENCE_EXHAUSTED = "2200H"
INVALID_PARAMETER = "22023"
INVALID_TEXT = "22P02"
ACTIVE_TRANSACTION = "25001"
WRONG_STATE = "55000"
QUERY_CANCELED = "57014"
INTERNAL_ERROR = "XX000"

_TRANSIENT = (
    "08",  # no connection
    "25006",  # read only: a standby that is about to be promoted
    "40",  # deadlock or serialization failure
    "53",  # out of connections, memory or disk
    "55P03",  # lock timeout
    "57",  # cancelled or shutting down
)


class Error(Exception):
    """A failure of the client or of the database. An allocator stays usable after one."""

    def __init__(self, sqlstate: str, message: str) -> None:
        super().__init__(sqlstate, message)
        self.sqlstate = sqlstate
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} (SQLSTATE {self.sqlstate})"

    @property
    def is_transient(self) -> bool:
        """Whether the same call may work later."""
        return self.sqlstate.startswith(_TRANSIENT)


class InvalidInput(Error, ValueError):
    """A bad id, class, connection string or other argument."""


def timeout_error() -> Error:
    return Error(CONNECTION_FAILURE, "the database did not answer in time")


def closed_error() -> Error:
    return Error(WRONG_STATE, "the allocator is closed")
