import errno
import os

import pytest

from pckv_lib.classroom._storing import write_whole


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(path := tmp_path / "new" / "marks.json", "旧")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space.*marks.json"):
        write_whole(path, b"new")
    assert list(path.parent.iterdir()) == [path] and path.read_text("utf-8") == "旧"


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_permissions_are_kept_unless_the_file_is_private(tmp_path):
    (path := tmp_path / "file").touch()
    path.chmod(0o640)
    for private, mode in ((False, 0o640), (True, 0o600)):
        write_whole(path, "text", private)
        assert path.stat().st_mode & 0o777 == mode
