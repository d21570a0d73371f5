"""Settings from keyword arguments and a TOML file."""

import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.schema.language_codes import require_language_code
from nutgraf.settings.declaration import apply_overrides
from nutgraf.settings.summary import Settings

_OPTION_NAMES = [declaration.name for declaration in fields(Settings) if "help" in declaration.metadata]


def build_settings(
    method_defaults: Mapping[str, Any], config: str | os.PathLike[str] | None, keywords: Mapping[str, Any]
) -> Settings:
    """Return the validated settings of the TOML file `config`, overridden by the `keywords` that are not None.

    `method_defaults` maps each method's name to its default parameters. A method parameter is given as
    `parameters={method: {name: value}}`, or as a plain keyword, which applies to every selected method that has it.
    Raises InputError for an unknown name or an invalid value.
    """
    file_values = _read_config(config) if config else {}
    overrides = {name: value for name, value in keywords.items() if value is not None}
    methods = _parse_method_names(overrides.pop("method", file_values.pop("method", Settings.methods)), method_defaults)
    layers = [(layer, layer.pop("parameters", {})) for layer in (file_values, overrides)]
    values = file_values | overrides
    settings = apply_overrides(Settings(methods), {name: values[name] for name in _OPTION_NAMES if name in values})
    parameter_names = {declaration.name for method in methods for declaration in fields(method_defaults[method])}
    for name in values.keys() - parameter_names - set(_OPTION_NAMES):
        raise make_unknown_name_error("setting", name, ["method", *_OPTION_NAMES, *sorted(parameter_names)])
    return replace(
        settings,
        query=(settings.query or "").strip() or None,
        language=require_language_code(settings.language),
        parameters=_merge_parameters(method_defaults, methods, layers),
    )


def _read_config(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return the TOML file at `path` as keyword arguments. Its tables, one per method, become `parameters`."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            entries = tomllib.loads(file.read())
    except OSError as error:
        raise InputError(f"cannot read the settings file {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} is not a UTF-8 TOML file: {error}") from None
    tables = {name: entry for name, entry in entries.items() if isinstance(entry, dict)}
    return {name: entry for name, entry in entries.items() if name not in tables} | {"parameters": tables}


def _parse_method_names(argument: str | Iterable[str], known_methods: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the distinct names in `argument`, a list or a comma-separated string; each must be in `known_methods`."""
    items = argument if isinstance(argument, list | tuple) else str(argument).split(",")
    names = tuple(dict.fromkeys(str(item).strip().lower() for item in items))
    for name in names or ("",):
        if name not in known_methods:
            raise make_unknown_name_error("method", name, known_methods)
    return names


def _merge_parameters(
    method_defaults: Mapping[str, Any],
    methods: Sequence[str],
    layers: Iterable[tuple[Mapping[str, Any], Mapping[str, Any]]],
) -> dict[str, Any]:
    """Return the parameters of each of `methods`, by name, after applying `layers` in order.

    A layer is a pair of plain values and tables by method. The tables of unselected methods are validated too.
    """
    merged = dict(method_defaults)
    for plain_values, tables in layers:
        for name in methods:
            applicable = {f.name: plain_values[f.name] for f in fields(merged[name]) if f.name in plain_values}
            merged[name] = apply_overrides(merged[name], applicable)
        for name, table in tables.items():
            if name not in merged:
                raise make_unknown_name_error("method", name, merged)
            merged[name] = apply_overrides(merged[name], table, f"parameter of {name}:")
    return {name: merged[name] for name in methods}
