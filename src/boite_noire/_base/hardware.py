"""What this computer has."""

import os
import sys


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_bytes() -> float:
    """Infinite where the system does not say."""
    if sys.platform == "win32":
        import ctypes

        # A MEMORYSTATUSEX is eight words: its own size, then the physical memory.
        status = (ctypes.c_uint64 * 8)(64)
        known = ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return status[1] if known else float("inf")
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, OSError, ValueError):
        return float("inf")
