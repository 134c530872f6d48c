import pytest

from corefx.formats import read
from corefx.metrics import score
from corefx.metrics.comparison import Comparison
from corefx.metrics.settings import Settings
from corefx.results.views.error_page import write_error_page
from corefx.results.views.mistakes import links
from tests.formats.helpers import EXAMPLES, SAMPLES, ZEROS, parse


def links_of(key, response):
    return links(key, response, Comparison.of(key, response, Settings()))


@pytest.mark.parametrize("format", SAMPLES)
def test_errors_have_their_kinds_and_distance(format):
    response = next(read(EXAMPLES / "response.conllu"))
    missed, wrong = (
        [(k.anaphor_kind, k.antecedent_kind, k.distance) for k in side if not k.is_shared]
        for side in links_of(parse(SAMPLES[format])[0], response)
    )
    assert (missed, wrong) == ([("pronoun", "name", 1)], [("pronoun", "noun", 1)])


def test_the_errors_are_mucs(data):
    pair = next(read(data / "gum/dev.conllu.gz")), next(read(data / "ontogum/dev.conll.gz"))
    recall, precision = (sum(k.is_shared for k in side) / len(side) for side in links_of(*pair))
    assert (precision, recall) == pytest.approx(score(*pair).muc[:2])


def test_the_page_shows_both_sides_and_keeps_text_as_text(tmp_path):
    def hostile(data):
        return parse(
            data.replace(b"\tZo\xc3\xab\t", b'\t<img>"\t').replace(b"= cafe", b"= <i>") + ZEROS
        )

    documents = hostile(SAMPLES["conllu"]), hostile((EXAMPLES / "response.conllu").read_bytes())
    write_error_page(tmp_path / "e.html", list(zip(*documents, strict=True)), Settings())
    page = (tmp_path / "e.html").read_text("utf-8")
    assert "Missed links</span>: 2 of 6" in page and "Wrong links</span>: 1 of 5" in page
    assert 'title="missed link to: &lt;img&gt;&quot;"' in page
    assert page.count("opened") == page.count("∅") == 2
    assert "<img" not in page and "<i>" not in page and "http" not in page
