"""One module per command, with DESCRIPTION, EXAMPLE, `configure_parser(parser)` and `run_command(arguments)`."""
