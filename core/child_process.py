"""Ends a process with its parent, even one that was killed. An orphan would hold on to the port or to a lease.

`python -m core.child_process MODULE ARGUMENT...` runs a module for a parent that keeps its standard input open.
"""

import os
import runpy
import sys
import threading
from multiprocessing import connection, parent_process


def exit_with_parent() -> None:
    """For a process that `multiprocessing` started. In any other it does nothing."""
    if parent := parent_process():
        _exit_when_closed(parent.sentinel)


def _exit_when_closed(pipe: int) -> None:
    """The system closes a dead process's end of a pipe, on Linux and macOS alike."""

    def watch() -> None:
        connection.wait([pipe])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _exit_when_closed(sys.stdin.fileno())
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
