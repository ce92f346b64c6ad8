import threading

import pytest

from support.builders import make_posts
from waypost.core.errors import Cancelled
from waypost.core.posts import person_codes
from waypost.core.progress import SILENT, Progress


def test_threads_give_their_results_in_order():
    second_is_done = threading.Event()

    def work(number):
        second_is_done.wait(0.5) if number == 0 else second_is_done.set()
        return -number

    assert list(SILENT.map(work, range(20))) == [-number for number in range(20)]


def test_a_cancel_starts_no_more_work():
    started = []
    with pytest.raises(Cancelled):
        list(Progress(is_cancelled=lambda: len(started) > 2).map(started.append, range(1000)))
    assert len(started) < 20


def test_shared_passes_heed_the_running_progress_in_its_threads_too():
    posts = make_posts(["a", "b"], 1)
    with Progress(is_cancelled=lambda: True).running(), pytest.raises(Cancelled):
        list(SILENT.map(person_codes, [posts]))
    assert person_codes(posts).tolist() == [0, 1]


def test_a_long_call_moves_the_bar_until_a_cancel_interrupts_it():
    shown, interrupted = [], threading.Event()
    progress = Progress(show=shown.append, is_cancelled=lambda: len(shown) >= 3)
    with pytest.raises(Cancelled):
        progress.during(lambda: interrupted.wait(30), interrupted.set)
    assert interrupted.is_set() and 0 < shown[0] < shown[1] < shown[2] < 1


def test_parts_follow_their_sizes():
    parts = SILENT.part(0.5, 1).parts("abc", [1, 0, 3])
    assert [(part.start, part.end) for _, part in parts] == [
        (0.5, 0.625),
        (0.625, 0.625),
        (0.625, 1),
    ]
