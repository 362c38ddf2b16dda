"""Giving memory back when visitors have left."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

import pyarrow as pa
from streamlit.runtime import Runtime
from streamlit.runtime.state import SessionState

_SECONDS = 10


async def tidy_up_after_visitors() -> None:
    before = 0
    while True:
        await asyncio.sleep(_SECONDS)
        manager = Runtime.instance()._session_mgr
        have_expired, sessions = _empty_expired_sessions(manager), manager.num_sessions()
        if have_expired or sessions < before:
            _release()
        before = sessions


def _empty_expired_sessions(manager: Any) -> bool:
    """Streamlit drops an expired session only when another one ends, and even then holds on to the last one."""
    expired = manager._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
        info.session._session_state = SessionState()  # clearing it would leave the widgets' callbacks
        info.session._fragment_storage.clear()
    return bool(expired)


def _release() -> None:
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
