from tests.support.instance import eventually


def test_a_worker_counts_what_happened_while_it_was_down(instance):
    instance.serve("web")
    instance.api("POST", "jobs/", [{"id": ref, "title": f"Nurse {ref}"} for ref in "abc"])
    instance.api("POST", "users/", {"id": "ann"})
    served = instance.api("GET", "recommendations/jobs/", user="ann")
    instance.api("POST", "events/", {"user": "ann", "kind": "apply", "job": "b", "list": served["list"]})
    instance.serve("worker")
    totals = "SELECT SUM(shown), SUM(applications) FROM experiments_dailyfigure"
    eventually(lambda: instance.sql(totals)[0][1])
    assert instance.sql(totals) == [(3, 1)]
