"""One module for each `shoalwatch` command, with `configure(parser)` and `run(args)`."""
