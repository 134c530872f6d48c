"""What `fit`, `predict` and `fit_many` take, and what they refuse."""

import _thread
import threading
from pathlib import Path

import pytest

import corefx
from corefx import AssociationTable, InputError, SampleRankResolver, UsageError
from corefx.plugins import Signal
from corefx.resolvers.registry import resolver_class
from corefx.text.learning.frontend import without_syntax
from tests.examples import EXAMPLES

EMPTY = AssociationTable.empty()
TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))
LEARNERS = ["samplerank", "sucre", "unsel"]


def make(method):
    return resolver_class(method)(associations=EMPTY)


def never(*report):
    raise AssertionError("training began")


@pytest.mark.parametrize("method", [*LEARNERS, "ainf"])
def test_predict_takes_only_a_parsed_document(method):
    resolver = make(method).fit(TINY[:2])
    untagged = TINY[0].replace(upos=TINY[0].upos * 0)
    for document in without_syntax(TINY[0]), untagged:
        with pytest.raises(InputError, match="lacks tags or a parse"):
            resolver.predict(document)
        with pytest.raises(InputError, match="lacks tags or a parse"):
            resolver.explain(document, 0, 1)
    for wrong in "Ada left.", None, TINY:
        with pytest.raises(UsageError, match="predict takes Documents"):
            resolver.predict(wrong)
        with pytest.raises(UsageError, match="explain takes Documents"):
            resolver.explain(wrong, 0, 1)


@pytest.mark.parametrize("method", LEARNERS)
def test_fit_takes_only_parsed_documents(method):
    with pytest.raises(InputError, match="lacks tags or a parse"):
        make(method).fit([TINY[0], without_syntax(TINY[1])], progress=never)
    for wrong in "train.conllu", Path("train.conllu"), ["Ada left."], TINY[0], None:
        with pytest.raises(UsageError, match="fit takes"):
            make(method).fit(wrong, progress=never)


@pytest.mark.parametrize("method", [*LEARNERS, "ainf"])
def test_a_dev_set_that_cannot_be_scored_is_refused_before_training(method):
    with pytest.raises(InputError, match="dev corpus has no entity with two mentions"):
        make(method).fit(TINY, dev=[TINY[0].without_labels()], progress=never)
    with pytest.raises(InputError, match="lacks tags or a parse"):
        make(method).fit(TINY, dev=[without_syntax(TINY[0])], progress=never)
    with pytest.raises(UsageError, match="dev takes"):
        make(method).fit(TINY, dev="dev.conllu", progress=never)


@pytest.mark.parametrize("method", [*LEARNERS, "ainf"])
def test_iterators_do_as_well_as_lists(method):
    def notes(wrap):
        found = []
        make(method).fit(
            wrap(TINY[:3]), dev=wrap(TINY[3:]), progress=lambda *a: found.extend(a[3:])
        )
        return [note for note in found if note]

    scored = notes(iter)
    assert scored == notes(list) != []
    assert all(note.endswith("on given mentions") and " 0.00" not in note for note in scored)


def test_fit_many_takes_generators_and_refuses_other_things():
    resolvers = [SampleRankResolver(associations=EMPTY, seed=seed) for seed in range(2)]
    SampleRankResolver.fit_many((each for each in resolvers), iter(TINY[:2]))
    assert all(len(each.predict(TINY[2]).labels) for each in resolvers)
    for wrong in [], resolvers[0], [corefx.HeadMatchResolver()]:
        with pytest.raises(UsageError, match="fit_many takes"):
            SampleRankResolver.fit_many(wrong, TINY)


def test_the_threads_of_fit_many_stop_soon_after_ctrl_c():
    workers, both_at_work = set(), threading.Barrier(2, _thread.interrupt_main)

    class Interrupting(Signal):
        def start(self):
            if threading.current_thread() not in workers:
                workers.add(threading.current_thread())
                both_at_work.wait(60)

        def gain(self, state, move):
            return 0.0

    options = {"associations": EMPTY, "signal": Interrupting(), "passes": 10**9}
    resolvers = [SampleRankResolver(update=update, **options) for update in ("cw", "mira")]
    with pytest.raises(KeyboardInterrupt):
        SampleRankResolver.fit_many(resolvers, TINY[:2], jobs=2)
    for worker in workers:
        worker.join(60)
    assert len(workers) == 2 and not any(worker.is_alive() for worker in workers)
    with pytest.raises(UsageError, match="not been fitted"):
        resolvers[0].predict(TINY[0])
