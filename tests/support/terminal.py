"""The command as a real process, at a pseudo-terminal."""

import os
import signal
import sys

import pytest

COMMAND = [sys.executable, "-m", "boite_noire"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and signals")


def at_terminal(*arguments, command=COMMAND, **variables):
    import pexpect

    environment = os.environ | variables
    return pexpect.spawn(
        command[0],
        [*command[1:], *arguments],
        env=environment,
        encoding="utf-8",
        timeout=120,
        # Under nohup the child would inherit a deaf ear.
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )


def finish(child):
    shown = child.read()
    child.close()
    return child.exitstatus, shown
