import asyncio
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from storyc_runtime import FixedAnswers, check_scene, choice, use

YES = FixedAnswers({}, default=True)
NO = FixedAnswers({}, default=False)
UNSURE = FixedAnswers({})


def ask():
    return check_scene("Finn: Ahoy.", "Is Finn cheerful?")


def ask_elsewhere():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(ask).result()


def test_a_plain_call_reaches_threads_started_before_and_after_it():
    use(NO)
    with ThreadPoolExecutor(1) as earlier:
        assert earlier.submit(ask).result() is False
        use(YES)
        assert earlier.submit(ask).result() is True
    assert ask_elsewhere() is True


def test_a_plain_call_outlives_the_thread_that_made_it():
    thread = threading.Thread(target=use, args=[YES])
    thread.start()
    thread.join()
    assert ask() is True


def test_a_plain_call_counts_even_when_its_result_is_kept(monkeypatch):
    monkeypatch.setattr(choice, "ENTRY_SECONDS", 0.02)
    use(NO)
    kept = use(YES)
    assert (ask(), ask_elsewhere()) == (True, True)
    with kept:
        assert ask() is True
    assert ask() is False


def test_blocks_nest_and_restore_even_after_an_error():
    use(UNSURE)
    with use(YES):
        with pytest.raises(KeyError), use(NO):
            assert ask() is False
            raise KeyError
        assert ask() is True
    assert ask() is None


def test_a_block_is_hidden_from_other_threads():
    use(NO)
    with ThreadPoolExecutor(1) as other:
        other.submit(ask).result()
        with use(YES):
            assert other.submit(ask).result() is False


def test_a_block_does_not_leak_between_the_call_and_its_entry(monkeypatch):
    monkeypatch.setattr(choice, "ENTRY_SECONDS", 60)
    use(NO)
    with ThreadPoolExecutor(1) as other, ExitStack() as stack:
        scope = use(YES)
        answer = other.submit(ask)
        with pytest.raises(TimeoutError):
            answer.result(timeout=0.05)
        stack.enter_context(scope)
        assert answer.result() is False


def test_a_plain_call_made_during_a_block_survives_the_block():
    use(UNSURE)
    with use(YES):
        use(NO)
        assert ask() is True
    assert ask() is False


def test_each_task_keeps_its_own_block():
    async def within(checker):
        with use(checker):
            await asyncio.sleep(0)
            return ask(), await asyncio.to_thread(ask)

    async def outside():
        return ask()

    async def together():
        return await asyncio.gather(within(YES), within(NO), outside())

    use(UNSURE)
    assert asyncio.run(together()) == [(True, True), (False, False), None]


def test_blocks_left_out_of_order_each_end_their_own_choice():
    def hold(checker):
        with use(checker):
            yield

    use(UNSURE)
    first, second = hold(YES), hold(NO)
    next(first), next(second)
    first.close()
    assert ask() is False
    second.close()
    assert ask() is None


def test_a_replaced_checker_is_let_go():
    checker = FixedAnswers({})
    watched = weakref.ref(checker)
    use(checker)
    with use(checker):
        pass
    del checker
    use(YES)
    use(NO)
    assert watched() is None


@pytest.mark.parametrize("wrong", ["local", {"Why?": True}, FixedAnswers])
def test_what_is_not_a_checker_is_refused_at_once(wrong):
    with pytest.raises(TypeError, match="Pass a function"):
        use(wrong)
