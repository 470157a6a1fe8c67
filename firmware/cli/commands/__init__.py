"""The commands, by topic. `NAME_command` is `shoalwatch NAME`, and its docstring is the help."""
