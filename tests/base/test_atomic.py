import os
import stat

import pytest

from corefx.base.atomic import check_output, write_atomically
from corefx.base.errors import UsageError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes, groups and links")
MODEL = ("a model", b"PK")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_text("old")
    return tmp_path / "old"


def permissions(path):
    status = path.stat()
    return stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_draft_has_the_old_mode_and_group_from_the_start(old, mode):
    groups = [4321] if os.geteuid() == 0 else os.getgroups()
    os.chown(old, 1234 if os.geteuid() == 0 else -1, max(groups, default=-1))
    old.chmod(mode)
    os.utime(old, (0, 0))
    expected = permissions(old)
    with write_atomically(old):
        (draft,) = old.parent.glob(".*.part")
        assert permissions(draft) == expected
    assert permissions(old) == expected and old.read_text() == "" and old.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode(old):
    with write_atomically(old.with_name("new")):
        pass
    assert permissions(old.with_name("new")) == permissions(old)


def test_a_group_that_cannot_be_kept_is_refused(old, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can make a file of a foreign group")
    os.chown(old, -1, 4321)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    with pytest.raises(PermissionError, match="not in its group"), write_atomically(old):
        pass
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    with pytest.raises(UsageError, match="read-only"):
        check_output(old)
    with pytest.raises(PermissionError, match="read-only"), write_atomically(old):
        pass
    assert old.read_text() == "old"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_by_any_name(old, link):
    link(old, other := old.with_name("other"))
    with pytest.raises(UsageError, match="also an input"):
        check_output(other, [None, "missing", old])


def test_a_binary_output_replaces_only_its_own_kind(old):
    for path, cause in [(old, "is not a model"), ("-", "to a file"), ("/dev/stdout", "to a file")]:
        check_output(path)
        with pytest.raises(UsageError, match=cause):
            check_output(path, kind=MODEL)
    for content in ("", "PK and more"):
        old.write_text(content)
        check_output(old, kind=MODEL)


@pytest.mark.parametrize("name", ["", "new/", "absent/new", "old/new"])
def test_a_place_that_takes_no_file_is_refused(old, name):
    with pytest.raises(UsageError, match="folder"):
        check_output(f"{old.parent}/{name}")
