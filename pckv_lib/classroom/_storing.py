"""Writing a file whole or not at all."""

import os
import secrets
import stat
from pathlib import Path


def write_whole(path: Path, content: str | bytes, private: bool = False) -> None:
    """Save `content`, text as UTF-8. If that fails, as on a full disk, the old file is untouched.

    Only its owner can read a `private` file. Any other keeps the permissions that it had.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    mode = 0o600 if private else 0o666
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not private:
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
