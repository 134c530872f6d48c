import json
import zipfile

import numpy as np
import pytest

from corefx.base.archive import FORMAT, VERSION, read_archive, write_archive
from corefx.base.atomic import write_atomically
from corefx.base.errors import ModelError

STATE = {"name": "x", "inner": {"rate": 2, "table": np.arange(6, dtype=np.float32).reshape(2, 3)}}


@pytest.fixture
def model(tmp_path):
    write_archive(tmp_path / "a.model", STATE)
    return tmp_path / "a.model"


def forge(path, state, version=VERSION, **members):
    with zipfile.ZipFile(path, "w") as archive:
        tree = {"format": FORMAT, "version": version, "state": state}
        archive.writestr("model.json", json.dumps(tree))
        for name, data in members.items():
            archive.writestr(f"arrays/{name[1:]}", data)
    return path


def test_a_state_comes_back_and_is_written_the_same_way_twice(model, tmp_path):
    inner = read_archive(model).section("inner")
    assert inner.value("rate", float) == 2.0
    assert (inner.array("table", np.float32, None, 3) == STATE["inner"]["table"]).all()
    write_archive(tmp_path / "b.model", STATE)
    assert model.read_bytes() == (tmp_path / "b.model").read_bytes()


def test_wrong_contents_are_named(model):
    inner = read_archive(model).section("inner")
    with pytest.raises(ModelError, match=r"a\.model.*in inner, table has the wrong type or shape"):
        inner.array("table", np.float32, 3, 2)
    with pytest.raises(ModelError, match="absent is missing"):
        inner.value("absent", int)


def test_every_cut_and_every_flipped_byte_is_an_error_or_harmless(model):
    whole = model.read_bytes()
    for size in range(len(whole)):
        model.write_bytes(whole[:size])
        with pytest.raises(ModelError):
            read_archive(model)
    for place in range(len(whole)):
        model.write_bytes(whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :])
        try:
            table = read_archive(model).section("inner").array("table", np.float32, 2, 3)
        except ModelError:
            continue
        assert (table == STATE["inner"]["table"]).all()


@pytest.mark.parametrize(
    "array",
    [
        {"$array": 0, "dtype": "|O", "shape": [1]},
        {"$array": 0, "dtype": "<f4", "shape": [10**15]},
        {"$array": 7, "dtype": "<f4", "shape": [2]},
    ],
)
def test_forged_arrays_are_refused(tmp_path, array):
    with pytest.raises(ModelError, match="damaged"):
        read_archive(forge(tmp_path / "m", {"table": array}, a0=bytes(8)))


def test_a_later_version_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ModelError, match="upgrade corefx"):
        read_archive(forge(tmp_path / "m", {}, version=VERSION + 1))


def test_a_failed_write_leaves_the_old_file_and_no_draft(model):
    before = model.read_bytes()
    with pytest.raises(KeyboardInterrupt), write_atomically(model) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert model.read_bytes() == before
    assert list(model.parent.iterdir()) == [model]


def test_a_missing_folder_is_reported_by_the_name_given(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_archive(tmp_path / "absent" / "a.model", STATE)
    assert caught.value.filename == str(tmp_path / "absent" / "a.model")


@pytest.mark.parametrize("bad", [np.inf, -np.inf, np.nan])
def test_a_half_float_that_is_not_finite_is_refused(tmp_path, bad):
    largest = np.finfo(np.float16).max
    state = {"good": np.float16([-largest, 0, largest]), "bad": np.float16([1, bad])}
    write_archive(tmp_path / "model", state)
    stored = read_archive(tmp_path / "model")
    assert stored.array("good", np.float16, 3).tolist() == [-largest, 0, largest]
    with pytest.raises(ModelError, match="not finite"):
        stored.array("bad", np.float16, 2)


def test_only_arrays_that_shrink_much_are_deflated_and_all_are_aligned(tmp_path):
    state = {"noise": np.random.default_rng(0).random(20_001), "zeros": np.zeros(20_001)}
    write_archive(tmp_path / "model", state)
    with zipfile.ZipFile(tmp_path / "model") as archive:
        kinds = [member.compress_type for member in archive.infolist()[1:]]
    assert kinds == [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]
    for name, array in state.items():
        stored = read_archive(tmp_path / "model").array(name, np.float64, None)
        assert np.array_equal(stored, array)
        assert stored.ctypes.data % 64 == 0
        assert not stored.flags.writeable
