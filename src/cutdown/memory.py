"""Has glibc give freed memory back to the system, as other allocators do unasked."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def return_large_blocks() -> None:
    """From now on. FFmpeg grows a long file's index in steps, and each thread's heap keeps them."""
    if _glibc:
        _glibc.mallopt(_M_MMAP_THRESHOLD, 4 << 20)


def return_freed() -> None:
    """Once, before a hungry stage: it cannot use what other threads' heaps hold."""
    if _glibc:
        _glibc.malloc_trim(0)
