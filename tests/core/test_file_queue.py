from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from celery import Celery
from kombu import Connection

from core.file_queue import Transport


def test_readers_that_race_with_writers_get_every_message_whole_and_once(tmp_path):
    def connect():
        return Connection(transport=Transport, transport_options={"folder": tmp_path})

    def write(numbers):
        with Celery(set_as_current=False, fixups=[]) as app, connect() as connection:
            for number in numbers:
                app.send_task("count", [number, "x" * 50_000], connection=connection, ignore_result=True)

    def read():
        taken = []
        with connect() as connection, connection.SimpleQueue("celery", no_ack=True) as queue:
            while True:
                all_written = all(writer.done() for writer in writers)
                try:
                    taken.append(queue.get_nowait().payload[0][0])
                except Empty:
                    if all_written:
                        return taken

    with ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(write, range(first, 300, 2)) for first in (0, 1)]
        readers = [threads.submit(read) for _ in range(2)]

    assert sorted(number for reader in readers for number in reader.result()) == list(range(300))
    assert list(tmp_path.iterdir()) == []
