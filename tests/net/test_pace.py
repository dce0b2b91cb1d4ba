"""How fast requests reach a service. Only least times are asserted, which a busy machine cannot break."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.loopback import status

from tool.net.feed import Feed
from tool.net.terms import Terms

TERMS = Terms("ACME", "Acme", per_second=40, patience=0.031)


def arrivals(server):
    return sorted(each["time"] for each in server.requests)


@pytest.mark.parametrize(
    ("refusals", "slower"),
    [([status(429)], 2), ([status(503, Retry_After=1)], 2), ([status(429)] * 4, 4)],
    ids=["429", "retry-after", "several"],
)
def test_a_refusal_slows_the_rest_of_the_run(acme, tmp_path, refusals, slower):
    feed = Feed(tmp_path, TERMS, offline=False)
    acme.replies["/"] = [*refusals, b"data"]
    for _ in range(12):
        assert feed.download(acme.url) == b"data"
    later = arrivals(acme)[len(refusals) :]
    # The first of them may have arrived late, but not after the second left.
    assert later[-1] - later[0] >= 10 * slower / 40


def test_no_second_has_more_than_the_limit_with_retries_counted(acme, tmp_path):
    feed = Feed(tmp_path, TERMS._replace(per_second=20, blocks_above=20), offline=False)
    acme.replies = {f"/{number}": [status(500), b"data"] for number in range(0, 24, 4)}
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(feed.download, (f"{acme.url}/{number}" for number in range(24))))
    times = arrivals(acme)
    assert len(times) == 30
    assert min(later - earlier for earlier, later in zip(times, times[20:], strict=False)) >= 1


def test_a_request_that_is_slow_to_arrive_keeps_its_place_until_a_second_after_its_reply(acme, tmp_path):
    feed = Feed(tmp_path, TERMS._replace(per_second=2, blocks_above=2), offline=False)
    acme.latency = 0.5
    with ThreadPoolExecutor() as pool:
        list(pool.map(feed.download, [acme.url] * 3))
    first, _, third = arrivals(acme)
    assert third - first >= 1.5


def test_two_books_share_the_limit(acme, tmp_path):
    terms = TERMS._replace(per_second=20, blocks_above=20)
    feeds = [Feed(tmp_path / name, terms, offline=False) for name in "ab"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda feed: [feed.download(acme.url) for _ in range(8)], feeds))
    times = arrivals(acme)
    assert times[-1] - times[0] >= 12 / 20


def test_a_state_folder_that_cannot_be_made_stops_no_request(acme, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TOOL_STATE", str(tmp_path / "file/state"))
    assert Feed(tmp_path, TERMS._replace(blocks_above=40), offline=False).download(acme.url) == b"data"
