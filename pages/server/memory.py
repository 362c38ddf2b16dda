"""Giving memory back when visitors have left."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

import pyarrow as pa
from streamlit.runtime import Runtime

_SECONDS = 10


async def tidy_up_after_visitors() -> None:
    before = 0
    while True:
        await asyncio.sleep(_SECONDS)
        # Streamlit drops an expired session only when another one ends, which on a quiet server is never.
        manager: Any = Runtime.instance()._session_mgr
        have_expired = bool(manager._session_storage._cache.expire())
        sessions = manager.num_sessions()
        if have_expired or sessions < before:
            _release()
        before = sessions


def _release() -> None:
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
