import contextlib
import http.client
import json


def send_in_chunks(instance, method, path, body):
    chunks = (body[start : start + 50_000] for start in range(0, len(body), 50_000))
    headers = {"Authorization": f"Bearer {instance.key}", "Content-Type": "application/json"}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", instance.port, timeout=120)) as connection:
        connection.request(method, f"/api/v1/{path}", chunks, headers)
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def test_body_with_no_stated_length_is_read_whole_up_to_the_limit(instance):
    instance.serve("web")

    _, tally = send_in_chunks(instance, "POST", "jobs/", b'{"id": "j1",' + b" " * 2**20 + b'"title": "Cook"}')
    _, job = send_in_chunks(instance, "PATCH", "jobs/j1/", b'{"status": "closed"}')
    status, _ = send_in_chunks(instance, "POST", "jobs/", b" " * (32 * 2**20 + 1))

    assert (tally["created"], job["title"], job["status"], status) == (1, "Cook", "closed", 413)
