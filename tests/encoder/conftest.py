import pytest

import corefx
from tests.examples import EXAMPLES

pytest.importorskip("onnxruntime", reason="needs corefx[encoder]")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    from tests.encoder.tiny import write_encoder

    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def transformer(folder):
    from corefx.encoder.transformer import Transformer

    return Transformer(folder)


@pytest.fixture(scope="session")
def tiny():
    return list(corefx.read(EXAMPLES / "tiny.conllu"))


@pytest.fixture(scope="session")
def trained(tiny, folder):
    return corefx.train(tiny, effort="max", encoder=folder)


@pytest.fixture(scope="session")
def model(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tiny.model"
    trained.save(path)
    return path
