"""What SQLite does in compiled code, as its authorizer callback reports it."""

import sqlite3
from collections.abc import Callable
from functools import wraps
from typing import Any

# The callback does not show their arguments, and each reads the clock if given 'now' or none.
DATE_FUNCTIONS = {"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"}
DATE_FUNCTIONS |= {"current_date", "current_time", "current_timestamp"}
WRITE_ACTIONS = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE}


def observe_connections(
    report_access: Callable[[object, bool], object], report_clock: Callable[[], object]
) -> None:
    """`report_access` receives a database's name, and whether a statement writes to it."""
    original_connect = sqlite3.connect

    @wraps(original_connect)
    def connect(database: Any, *arguments: Any, **options: Any) -> Any:
        def authorize(action: int, first: str, second: str, schema: str, _: object) -> int:
            if action == sqlite3.SQLITE_ATTACH:
                report_access(first, False)
            elif action == sqlite3.SQLITE_FUNCTION and second in DATE_FUNCTIONS:
                report_clock()
            elif action in WRITE_ACTIONS and schema != "temp":
                report_access(database, True)
            return sqlite3.SQLITE_OK

        connection = original_connect(database, *arguments, **options)
        connection.set_authorizer(authorize)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = connect
