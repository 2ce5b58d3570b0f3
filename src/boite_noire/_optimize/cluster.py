"""The workers of a Dask cluster, in place of threads."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from boite_noire._base.errors import BoiteNoireError, UnfinishedError, bad_input
from boite_noire._base.language import Message
from boite_noire._optimize.dispatch import Job, Workers, release
from boite_noire._optimize.tasks import StoppedError

CONNECT_SECONDS = 10


@contextmanager
def cluster(job: Job, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise bad_input("no_dask") from None
    # It would log tracebacks of what the message below says in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise bad_input("scheduler", address=address, cause=error) from None
    try:
        # Dask gives a lost worker's tasks to another, but only three times.
        yield Workers(client.get_executor(pure=False), lost=(KilledWorker,))
    except (BoiteNoireError, StoppedError):
        raise
    except Exception as error:
        # A lost scheduler, or a machine without this package, comes out as any of many kinds.
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}".strip(": ")
        raise UnfinishedError(Message("error.cluster", address=address, cause=cause)) from None
    finally:
        with suppress(Exception):
            if client.status == "running":
                client.run(release, job, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        with suppress(Exception):
            client.close()
