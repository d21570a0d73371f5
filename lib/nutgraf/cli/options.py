"""Flags, derived from the settings dataclasses, and settings built from parsed flags."""

from argparse import ArgumentParser, Namespace
from dataclasses import Field, fields
from typing import Any, Literal, get_args, get_origin

from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.formats import INPUT_FORMATS
from nutgraf.settings import Settings
from nutgraf.settings.declaration import get_field_types
from nutgraf.settings.flags import format_flag
from nutgraf.settings.reading import ReadOptions
from nutgraf.spark.writers import WRITERS

_REGISTRIES: dict[str, Any] = {"format": WRITERS, "input_format": INPUT_FORMATS}
_GROUP_TITLES = {ReadOptions: "reading the input", Settings: "summaries"}


def add_arguments(parser: ArgumentParser, settings_class: type) -> None:
    """Add to `parser` a flag or positional argument for each declared field of the dataclass `settings_class`.

    Every flag defaults to None, so that an absent one does not override the TOML file. OUTPUT is the last argument.
    """
    title = _GROUP_TITLES.get(settings_class)
    group = parser.add_argument_group(title) if title else parser
    if settings_class is Settings:
        method_help = f"`nutgraf methods` lists them (default: {Settings.methods[0]})"
        group.add_argument("--method", metavar="M[,M...]", help=method_help)
        group.add_argument("--config", metavar="FILE", help="a TOML file of these settings; flags override it")
    if settings_class is ReadOptions:
        group.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="NAME=SOURCE",
            help="name a column that is not recognised, as in text=story or references.text=gold; "
            "cluster_id= leaves that column unread; may be repeated",
        )
    types = get_field_types(settings_class)
    for declaration in sorted(fields(settings_class), key=lambda declaration: declaration.name == "output"):
        name = declaration.name
        if types[name] in _GROUP_TITLES:
            add_arguments(parser, types[name])
        elif "positional" in declaration.metadata:
            parser.add_argument(name, metavar=name.upper(), help=declaration.metadata["help"])
        elif "help" in declaration.metadata:
            group.add_argument(format_flag(name), default=None, **_describe_flag(declaration, types[name]))


def parse_settings[T](settings_class: type[T], arguments: Namespace, is_job: bool = False) -> T:
    """Return the `settings_class` that the parsed `arguments` describe. Raises InputError for an invalid value.

    `is_job` allows the artifacts of a `Settings` to be URIs.
    """
    values: dict[str, Any] = {}
    types = get_field_types(settings_class)
    for declaration in fields(settings_class):  # type: ignore[arg-type]
        name = declaration.name
        if types[name] in _GROUP_TITLES:
            values[name] = parse_settings(types[name], arguments, is_job=True)
        elif "help" in declaration.metadata and (value := getattr(arguments, name)) is not None:
            if name in _REGISTRIES and value not in _REGISTRIES[name]:
                raise make_unknown_name_error(name.replace("_", " "), value, _REGISTRIES[name])
            values[name] = value
    if settings_class is Settings:
        from nutgraf import pipeline  # slow to import, and `--help` does without it

        load_settings = pipeline.load_job_settings if is_job else pipeline.load_settings
        return load_settings(arguments.config, method=arguments.method, **values)  # type: ignore[return-value]
    if settings_class is ReadOptions:
        values["columns"] = dict(map(_parse_column_mapping, arguments.column))
    return settings_class(**values)


def _describe_flag(declaration: Field, annotation: Any) -> dict[str, Any]:
    """Return the keyword arguments of `add_argument` for the field `declaration` of type `annotation`."""
    description = declaration.metadata["help"]
    if annotation is bool:
        return {"action": "store_true", "help": description}
    if declaration.default is not None:
        description += f" (default: {declaration.default})"
    value_type = annotation if get_origin(annotation) is Literal else (get_args(annotation) or [annotation])[0]
    if choices := _REGISTRIES.get(declaration.name) or get_args(value_type):
        return {"metavar": "{" + ",".join(choices) + "}", "help": description}
    return {"metavar": declaration.metadata["metavar"] or "N", "type": value_type, "help": description}


def _parse_column_mapping(argument: str) -> tuple[str, str]:
    """Return NAME and SOURCE of the `argument` "NAME=SOURCE". Raises InputError if it has no "="."""
    canonical_name, separator, source_name = argument.partition("=")
    if not separator:
        raise InputError(f"--column takes NAME=SOURCE, as in --column text=story, not {argument!r}")
    return canonical_name.strip(), source_name.strip()
