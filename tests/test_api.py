import subprocess
import sys
from pathlib import Path

import pytest

import corefx

MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[1].glob("docs/*.md"))


@pytest.mark.parametrize("name", corefx.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert getattr(corefx, name).__doc__
    assert name in MANUAL


def test_resolving_imports_no_heavy_library():
    program = (
        "import sys, corefx; corefx.load().resolve('Ada lost her keys.').clusters;"
        "heavy = 'scipy sklearn rich click matplotlib spacy dask py3langid'.split();"
        "print(*set(heavy) & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_resolving_imports_neither_training_nor_rewriting():
    program = (
        "import gc, sys, corefx; corefx.load().resolve('Ada lost her keys.').clusters;"
        "unused = 'hashlib', 'tempfile', 'corefx.results.rewriting', 'corefx.results.views',"
        "'corefx.resolvers.samplerank.training', 'corefx.resolvers.samplerank.linear';"
        "print(gc.isenabled(), *set(unused) & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"True"
