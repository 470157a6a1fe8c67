"""The page and the JSON API. It shows views and sends commands, and decides nothing.

`needs` says what it must be given, `app` builds it, and `server` runs it.
"""
