import time

import pytest

from tps_galaxy import work


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order(threads):
    def slow_at_first(item):
        time.sleep(0.01 * (item < 2))
        return -item

    assert list(work.parallel_map(slow_at_first, range(20), threads=threads)) == list(range(0, -20, -1))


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
