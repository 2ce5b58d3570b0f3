"""The `boite-noire` command."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

from boite_noire._base.errors import (
    BoiteNoireError,
    CheckError,
    ContradictionError,
    UnfinishedError,
    message_of,
    missing_library,
)
from boite_noire._base.language import Language
from boite_noire._cli.console import Console, harmless
from boite_noire._cli.outputs import require_format
from boite_noire._cli.program import PROGRAM, command_of, language_of

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def run(arguments: list[str]) -> int:
    """Carry out a command line and return its exit status."""
    console = Console(language_of(arguments))
    try:
        try:
            if isinstance(command := command_of(arguments, console.say), str):
                console.write(command)
            else:
                say = Language(command.lang) if command.lang else console.say
                console = Console(say, command.json, command.output, command.inputs())
                require_format(command.output, command.WRITES)
                command.run(console)
        except ModuleNotFoundError as error:
            raise missing_library(error) from None
    except BoiteNoireError as error:
        console.tell(harmless(f"{PROGRAM}: {console.say(message_of(error))}"))
        return (
            FAILED
            if isinstance(error, ContradictionError | CheckError | UnfinishedError)
            else BAD_INPUT
        )
    except MemoryError:
        console.tell(f"{PROGRAM}: {console.say('error.memory')}")
        return FAILED
    return DONE


def main() -> None:
    # No matrix is ever multiplied, and starting OpenBLAS's threads slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing NumPy and Numba makes many objects and no garbage.
    gc.set_threshold(200_000)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="replace")
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        status = run(sys.argv[1:])
    except BaseException:
        # In the middle of an import, Ctrl-C can come out as another exception.
        if not interrupted.is_set():
            raise
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        say = language_of(sys.argv[1:])
        Console(say).tell(f"\n{PROGRAM}: {say('note.interrupted')}")
        if threading.active_count() > 1:
            # A normal exit would wait for a kernel, or for its compiler.
            os._exit(INTERRUPTED)
        status = INTERRUPTED
    # Spares the collector a last pass over everything.
    gc.freeze()
    sys.exit(status)
