from core.db.instances import in_order
from jobs.models import Job


def test_instances_are_those_that_a_queryset_gives(api):
    full = {"category": ["Food"], "attributes": {"a": [1.5, None]}, "expires_at": "2099-01-02T03:04:05.678901+02:00"}
    api.post("jobs/", [{"id": "a", "title": "Cook", "location": "Leeds"} | full, {"id": "b", "title": "Baker"}])
    expected = list(Job.objects.order_by("-pk"))

    read = in_order(Job, [job.pk for job in expected])

    assert [vars(job) | {"_state": None} for job in read] == [vars(job) | {"_state": None} for job in expected]
