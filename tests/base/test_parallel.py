import itertools
import operator
import os
import threading
from concurrent import futures
from types import SimpleNamespace

import pytest

from corefx import CorefxError, InputError
from corefx.base import parallel
from corefx.base.parallel import map_in_order, side_tasks

POOLS = [{}, {"threads": 2}, {"processes": 2}]


@pytest.mark.parametrize("pool", POOLS)
def test_finished_results_come_in_order_before_a_reading_error(pool):
    def items():
        yield from range(20)
        raise InputError("cut off")

    results = []
    with pytest.raises(InputError, match="cut off"):
        for result in map_in_order(operator.add, 100, items(), **pool):
            results.append(result)
    assert results == list(range(100, 120))


def test_an_endless_input_is_read_only_a_little_ahead():
    items = itertools.count()
    results = map_in_order(operator.add, 0, items, threads=2)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(items) <= 11


def end_own_process(_shared, _item):
    os._exit(1)


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with pytest.raises(CorefxError, match="worker process died"):
        list(map_in_order(end_own_process, None, range(3), processes=2))


def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch):
    sizes = []

    def executor(size, _context, _initializer, arguments):
        sizes.append(size)
        parallel._worker_job.update(function=arguments[0], shared=arguments[1])
        return futures.ThreadPoolExecutor(1)

    monkeypatch.setattr(futures, "ProcessPoolExecutor", executor)
    monkeypatch.setattr(parallel, "_worker_job", {})
    for platform in "win32", "linux":
        monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform=platform))
        assert list(map_in_order(operator.add, 1, [1], processes=128)) == [2]
    assert sizes == [61, 128]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_side_task_may_wait_for_another_and_passes_on_its_error(threads):
    with side_tasks(threads) as start:
        thread = start(lambda: start(threading.current_thread)())()
        assert (thread is threading.current_thread()) == (threads == 1)
        with pytest.raises(ZeroDivisionError):
            start(lambda: 1 / 0)()
