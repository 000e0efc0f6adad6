"""The errors that Phi raises. Each is also the matching built-in exception."""

from phi.core.errors import (
    AlreadyExists,
    InvalidArgument,
    InvalidType,
    LinAlgError,
    NotFound,
    OutOfRange,
    PhiError,
    PreconditionNotMet,
    SpecError,
    Unavailable,
    Unimplemented,
)

__all__ = [
    "AlreadyExists",
    "InvalidArgument",
    "InvalidType",
    "LinAlgError",
    "NotFound",
    "OutOfRange",
    "PhiError",
    "PreconditionNotMet",
    "SpecError",
    "Unavailable",
    "Unimplemented",
]
