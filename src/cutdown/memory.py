"""Keeping the process small over many hours of video."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3


def return_large_blocks() -> None:
    """Have glibc give large blocks back to the system when they are freed, as others do.

    FFmpeg grows a long file's index by doubling, and each thread's heap would keep every step.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 4 << 20)
