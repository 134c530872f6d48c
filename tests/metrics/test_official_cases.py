"""The test cases of the CoNLL-2012 and CorefUD scorers."""

import json

import pytest

from corefx.metrics import score

METRIC_NAMES = {"mention_overlap": "mor"}
MATCHES = {"exact": "exact", "partial-corefud": "partial", "head": "head"}
ZEROS = {"linear": "position", "dependent": "dependency"}


def disagreements(folder, listing, settings_of):
    suite = json.loads((folder / listing).read_text())
    cases = [case for case in suite["cases"] if "skip" not in case]
    assert len(cases) >= 36
    for case in cases:
        scores = score(folder / case["key"], folder / case["response"], **settings_of(case))
        for source in ("expected", "measured_perl_8_01"):
            for metric, expected in case.get(source, {}).items():
                result = getattr(scores, METRIC_NAMES.get(metric, metric))
                found = [getattr(result, part) for part in suite["order"]]
                if found != pytest.approx(expected, abs=suite["tolerance"]):
                    yield case["id"], source, metric, expected, found


@pytest.mark.filterwarnings("ignore:.*scored by position")
def test_conll_scorer_cases(data):
    found = disagreements(
        data / "scorer-cases", "expected-conll.json", lambda _: {"preset": "conll"}
    )
    assert list(found) == []


def test_corefud_scorer_cases(data):
    def settings_of(case):
        return {
            "match": MATCHES[case["matching"]],
            "singletons": "keep" if case["keep_singletons"] else "drop",
            "zeros": ZEROS[case["zero_match_method"]] if case["keep_zeros"] else "drop",
        }

    assert list(disagreements(data / "scorer-cases", "expected-corefud.json", settings_of)) == []
