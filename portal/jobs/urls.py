from django.urls import path

from portal.jobs import actions, job, matches, mine, search

# An id may hold slashes, so nothing but a job's page lives under jobs/.
urlpatterns = [
    path("jobs/", search.search, name="jobs"),
    path("jobs/<path:ref>/", job.job_page, name="job"),
    path("matches/", matches.matches, name="matches"),
    path("my-jobs/", mine.my_jobs, {"tab": "saved"}, name="saved"),
    path("my-jobs/applied/", mine.my_jobs, {"tab": "applied"}, name="applied"),
    path("my-jobs/hidden/", mine.my_jobs, {"tab": "hidden"}, name="hidden"),
    path("job/completions/", search.complete, name="job-completions"),
    path("job/marks/", actions.marks, name="job-marks"),
    path("job/apply/<path:ref>/", actions.apply, name="job-apply"),
    *(path(f"job/{kind}/<path:ref>/", actions.mark, {"kind": kind}, name=f"job-{kind}") for kind in actions.MARKS),
]
