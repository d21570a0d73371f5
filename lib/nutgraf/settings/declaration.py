"""Declaration and validation of settings, which are fields of frozen dataclasses."""

import os
from collections.abc import Mapping
from dataclasses import MISSING, Field, field, fields, replace
from functools import cache
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin, get_type_hints

from nutgraf.errors import InputError, make_unknown_name_error

get_field_types: Any = cache(get_type_hints)
_TYPE_DESCRIPTIONS = {str: "a string", bool: "true or false", int: "an integer", float: "a number"}


def declare_option(
    default: Any, description: str, metavar: str | None = None, *, minimum: float = -inf, maximum: float = inf
) -> Any:
    """Return a dataclass field that is also a command-line flag of the same name.

    `description` and `metavar` appear in `--help`. A numeric value must lie between `minimum` and `maximum`.
    """
    metadata = {"help": description, "metavar": metavar, "minimum": minimum, "maximum": maximum}
    return field(default=default, metadata=metadata)


def declare_argument(description: str) -> Any:
    """Return a required dataclass field that is also a positional argument; `description` appears in `--help`."""
    return field(default=MISSING, metadata={"help": description, "positional": True})


def bounded(default: Any, minimum: float = 0, maximum: float = inf) -> Any:
    """Return a numeric dataclass field, with no flag, that `apply_overrides` keeps between `minimum` and `maximum`."""
    return field(default=default, metadata={"minimum": minimum, "maximum": maximum})


def apply_overrides[T](defaults: T, overrides: Mapping[str, Any], kind: str = "setting") -> T:
    """Return a copy of the frozen dataclass `defaults` with the values of `overrides`, which is keyed by field name.

    Raises InputError for an unknown name, a wrong type or a value out of range. `kind` is what that message calls a
    field.
    """
    if not overrides:
        return defaults
    declared = {declaration.name: declaration for declaration in fields(defaults)}  # type: ignore[arg-type]
    for name in overrides:
        if name not in declared:
            raise make_unknown_name_error(kind, name, declared)
    types = get_field_types(type(defaults))
    validated = {name: validate_value(declared[name], types[name], value) for name, value in overrides.items()}
    return replace(defaults, **validated)  # type: ignore[type-var]


def validate_value(declaration: Field, annotation: Any, value: Any) -> Any:
    """Return `value` converted to the type `annotation`, or raise InputError if the field `declaration` excludes it."""
    name = declaration.name
    if get_origin(annotation) is Literal:
        if value not in get_args(annotation):
            raise make_unknown_name_error(name, str(value), get_args(annotation))
        return value
    allowed_types = get_args(annotation) or (annotation,)
    if value is None and type(None) in allowed_types:
        return None
    if get_origin(allowed_types[0]) is Literal:
        return validate_value(declaration, allowed_types[0], value)
    if str in allowed_types and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if bool in allowed_types and isinstance(value, bool):
        return value
    number_type = Integral if int in allowed_types else Real if float in allowed_types else ()
    if isinstance(value, number_type) and not isinstance(value, bool):
        minimum, maximum = declaration.metadata.get("minimum", -inf), declaration.metadata.get("maximum", inf)
        if not (isfinite(value) and minimum <= value <= maximum):
            expected = f"at least {minimum}" if maximum == inf else f"between {minimum} and {maximum}"
            raise InputError(f"{name} must be {expected}, not {value}")
        return allowed_types[0](value)
    raise InputError(f"{name} must be {_TYPE_DESCRIPTIONS[allowed_types[0]]}, not {value!r}")


def validate_fields(settings: Any) -> None:
    """Raise InputError if a field of the dataclass `settings` that has a flag holds an invalid value.

    Valid values are normalized in place: a `Path` becomes a string. Call this from `__post_init__`.
    """
    types = get_field_types(type(settings))
    for declaration in fields(settings):
        if "help" in declaration.metadata:
            value = validate_value(declaration, types[declaration.name], getattr(settings, declaration.name))
            object.__setattr__(settings, declaration.name, value)
