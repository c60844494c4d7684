import time

import pytest

from tps_galaxy import work


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order(threads):
    def slow_at_first(item):
        time.sleep(0.01 * (item < 2))
        return -item

    with work.using_threads(threads):
        assert list(work.parallel_map(slow_at_first, range(20))) == list(range(0, -20, -1))


def test_a_functions_threads_hold_for_what_it_calls_but_not_within_a_thread():
    @work.threaded
    def inner(*, threads=None):
        return work.thread_count()

    @work.threaded
    def outer(*, threads=None):
        return inner(), inner(threads=2), list(work.parallel_map(lambda _: inner(), "ab"))

    before = work.thread_count()
    assert outer(threads=13) == (13, 2, [1, 1])
    assert work.thread_count() == before


def test_a_slow_step_logs_an_estimate_only_when_asked(monkeypatch, capsys):
    clock = iter(range(0, 1000, 10))
    monkeypatch.setattr(work.time, "monotonic", lambda: next(clock))
    assert list(work.track("abcd", "Quiet", 4)) == list("abcd")
    with work.show_progress():
        list(work.track("abcd", "Counting", 4))
    assert (
        capsys.readouterr().out
        == "Counting: 25% in 00:10, about 00:30 left\nCounting: 75% in 00:30, about 00:10 left\n"
    )
