from urllib.parse import urlsplit

from playwright.sync_api import expect

from recommender.tasks import prepare_arms
from recommender.training.rebuild import rebuild
from tests.support.traffic import event, small_board, staff


def send_traffic(api):
    """Everyone opens their first job. Those with a list by skills apply for three jobs, and the others for one."""
    users = [f"u{n}" for n in range(80)]
    api.post("users/", [{"id": user, "skills": ["Triage"]} for user in users])
    events = []
    for user in users:
        served = api.get("recommendations/jobs/", user=user)
        jobs = [result["id"] for result in served["results"]][: 3 if served["model"] == "skills" else 1]
        events += [
            event(user, "view", jobs[0], served["list"]),
            *(event(user, "apply", j, served["list"]) for j in jobs),
        ]
    api.post("events/", events)


def test_an_admin_makes_an_experiment_reads_it_and_promotes_the_winner(page, live_server, api):
    small_board(api)
    api.post("events/", [event(user, "view", job) for user in ("ann", "bea") for job in ("j0", "j1")])
    rebuild("jobs")
    hosts, errors = set(), []
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.on("pageerror", lambda error: errors.append(error))
    page.context.add_cookies([{"name": "sessionid", "value": staff("all").session.session_key, "url": live_server.url}])

    page.goto("/admin/experiments/experiment/add/")
    page.fill("#id_name", "Skills against the ranker")
    page.select_option("#id_arms-1-model", "skills")
    page.fill("#id_arms-1-overrides", "lists.spacing = 5")
    page.click("[name=_save]")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    prepare_arms()
    page.reload()
    expect(page.get_by_text("of 2 tested")).to_have_count(2)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("No data: no user has been assigned yet.")).to_be_visible()

    send_traffic(api)
    page.get_by_role("button", name="Read now").click()
    expect(page.get_by_text("“Challenger” wins.")).to_be_visible()
    expect(page.get_by_text("+200.0%")).to_be_visible()
    expect(page.get_by_text("30.00%")).to_be_visible()
    page.get_by_role("button", name="Make the winner the default").click()
    expect(page.get_by_text("“Challenger” is now the default for everyone.")).to_be_visible()
    assert {api.get("recommendations/jobs/", user=f"u{n}")["model"] for n in range(10)} == {"skills"}

    page.goto("/admin/")
    assert page.evaluate("Object.keys(Chart.instances).length") == 3
    assert (hosts, errors) == ({urlsplit(live_server.url).netloc}, [])
