from concurrent.futures import ThreadPoolExecutor

from internet_search.cache.memory import MemoryStore
from internet_search.cache.store import Blob, EntryKind, Limits


def test_the_state_and_a_key_that_the_store_lacks_wait_for_no_other_thread():
    store = MemoryStore(Limits(entries_per_kind=10, total_bytes=1000))
    store.update("engine", lambda _: Blob.lasting(60, b"healthy"))

    def use():
        store.delete(EntryKind.ANSWERS, "absent")
        return store.read(EntryKind.ANSWERS, "absent"), store.read(EntryKind.STATE, "engine")

    with ThreadPoolExecutor(1) as threads, store._lock:
        assert threads.submit(use).result(timeout=120) == (None, b"healthy")
