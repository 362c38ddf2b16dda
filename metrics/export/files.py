"""Writing a file whole or not at all."""

import os
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..language import N_


def write(path: Path, content: bytes | Iterable[bytes], inputs: Iterable[Path | None] = ()) -> None:
    target = Path(os.path.realpath(path))
    draft = target.parent / f".modelready-{secrets.token_hex(6)}.part"
    try:
        if any(source and source.exists() and path.exists() and path.samefile(source) for source in inputs):
            template = N_('"{path}" is an input file and will not be overwritten. Choose another name.')
            raise InputError("overwrites_input", template, path=path)
        if target.exists() and not target.is_file():
            raise InputError("cannot_write", '"{path}" is not a regular file. Choose another name.', path=path)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)  # a private file stays private
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            "cannot_write", 'Cannot write "{path}": {cause}. Choose another place.', path=path, cause=error.strerror
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def safe_name(title: str, extension: str) -> str:
    """A download's name, with nothing that a file system gives meaning to."""
    stem = re.sub(r"\W+", "-", title).strip("-")[:60]
    return f"{stem or 'report'}.{extension}"
