"""A small board to search, in each state in which a site can be."""

from recommender.training.rebuild import rebuild

NURSING = "Care for patients on the ward, give medication and keep records."
CODING = "Design, write and test software with the team."
BOOKS = "Prepare the ledgers, the payroll and the tax returns."


def job(ref, title, description="", **more):
    return {"id": ref, "title": title, "company": f"Firm {ref}", "description": description} | more


class Board:
    def __init__(self, api, state):
        self.api, self.state = api, state

    def add(self, *jobs):
        self.api.post("jobs/", list(jobs))
        if self.state in ("built", "encoder"):
            assert rebuild("jobs").status == "ready"
        return self

    def search(self, query, **params):
        return self.api.get("jobs/", q=query, **params)

    def ids(self, query, **params):
        return [result["id"] for result in self.search(query, **params)["results"]]

    def exact(self, query, **params):
        return [result["id"] for result in self.search(query, **params)["results"] if result["match"] == "exact"]

    def pages(self, query, between=lambda: None, **params):
        """The ids of every page in turn."""
        reply = self.search(query, **params)
        ids = [result["id"] for result in reply["results"]]
        while reply["next"]:
            between()
            reply = self.api.get(reply["next"])
            ids += [result["id"] for result in reply["results"]]
        return ids
