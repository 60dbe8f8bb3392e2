"""Where each publisher keeps each field. docs/formats.md names the documents that these follow."""

from ingest.parsers.descriptions import from_markdown
from ingest.publishers import Format, Lookup, via
from ingest.publishers import values as v

INDEED = Format(
    "Indeed XML",
    {
        "id": via(v.feed_id, "referencenumber id jobid requisitionid url"),
        "title": "title",
        "company": "company sourcename",
        "location": via(v.place, "location city state country"),
        "country": "country",
        "description": "description",
        "category": "category",
        "employment_type": "jobtype",
        "workplace": via(v.workplace, "remotetype"),
        "salary": "salary",
        "url": "url",
        "posted_at": "date",
        "expires_at": "expirationdate",
    },
)

# What job boards add to a feed's items, each in a namespace of its own.
_FEED_EXTRAS: dict[str, Lookup | str] = {
    "company": "company company_name employer",
    "location": via(v.place, "location city region country"),
    "employment_type": "job_type employment_type",
    "salary": "salary",
    "expires_at": "expires_at expirationdate closingdate",
}

RSS = Format(
    "RSS",
    {
        "id": via(v.feed_id, "guid about link title"),
        "title": "title",
        "description": "encoded description",
        "category": via(v.names, "category subject"),
        "url": via(v.rss_link, "link guid guid.isPermaLink"),
        "posted_at": "pubDate date",
        **_FEED_EXTRAS,
    },
    latest_only=True,
)

ATOM = Format(
    "Atom",
    {
        "id": via(v.feed_id, "id link.href"),
        "title": via(v.atom_title, "title title.type"),
        "description": via(v.atom_content, "content content.type summary summary.type"),
        "category": via(v.atom_categories, "category"),
        "url": via(v.atom_link, "link"),
        "posted_at": "published updated",
        **_FEED_EXTRAS,
    },
    latest_only=True,
)

_AMOUNTS = "baseSalary.value.value baseSalary.value baseSalary"

JOB_POSTING = Format(
    "schema.org JobPosting",
    {
        "id": via(v.posting_id, "identifier.value identifier @id url title hiringOrganization jobLocation"),
        "title": "title name",
        "company": "hiringOrganization.name hiringOrganization",
        "location": via(v.posting_places, "jobLocation applicantLocationRequirements"),
        "country": via(v.only, "jobLocation.address.addressCountry.name jobLocation.address.addressCountry"),
        "latitude": via(v.only, "jobLocation.geo.latitude jobLocation.latitude"),
        "longitude": via(v.only, "jobLocation.geo.longitude jobLocation.longitude"),
        "description": "description",
        "skills": via(v.posting_skills, "skills"),
        "category": via(v.names, "occupationalCategory industry"),
        "employment_type": "employmentType",
        "workplace": via(v.workplace, "jobLocationType"),
        "salary_min": via(v.figure, f"baseSalary.value.minValue baseSalary.minValue {_AMOUNTS}"),
        "salary_max": via(v.figure, f"baseSalary.value.maxValue baseSalary.maxValue {_AMOUNTS}"),
        "salary": via(v.wording, _AMOUNTS),
        "salary_period": "baseSalary.value.unitText baseSalary.unitText baseSalary.value.unitCode",
        "currency": "baseSalary.currency salaryCurrency",
        "url": "url",
        "apply_email": via(v.mailbox, "applicationContact.email"),
        "posted_at": "datePosted",
        "expires_at": "validThrough",
    },
    marks=("title hiringOrganization datePosted",),
)

GREENHOUSE = Format(
    "Greenhouse",
    {
        "id": "id",
        "title": "title",
        "company": "company_name",
        "location": "location.name location",
        "description": via(v.unescaped, "content"),
        "category": via(v.departments, "departments.name"),
        "salary_min": via(v.from_cents, "pay_input_ranges.0.min_cents"),
        "salary_max": via(v.from_cents, "pay_input_ranges.0.max_cents"),
        "salary_period": via(v.named_period, "pay_input_ranges.0.title"),
        "currency": "pay_input_ranges.0.currency_type",
        "url": "absolute_url",
        "posted_at": "first_published updated_at",
        "expires_at": "application_deadline",
    },
    marks=("id title absolute_url",),
)

LEVER = Format(
    "Lever",
    {
        "id": "id",
        "title": "text",
        "location": "categories.allLocations categories.location",
        "country": "country",
        "description": via(v.lever_description, "description descriptionPlain lists salaryDescription additional"),
        "category": via(v.names, "categories.department categories.team"),
        "employment_type": "categories.commitment",
        "workplace": via(v.workplace, "workplaceType"),
        "level": via(v.level, "categories.level"),
        "salary_min": "salaryRange.min",
        "salary_max": "salaryRange.max",
        "salary_period": "salaryRange.interval",
        "currency": "salaryRange.currency",
        "url": "hostedUrl applyUrl",
        "posted_at": "createdAt",
    },
    marks=("id text categories -title", "id text hostedUrl -title"),
)

JOBSPY = Format(
    "JobSpy",
    {
        "category": "job_function",
        "employment_type": "job_type",
        "workplace": via(v.workplace, "work_from_home_type is_remote"),
        "level": via(v.level, "job_level"),
        "salary_min": "min_amount",
        "salary_max": "max_amount",
        "salary_period": "interval",
        "url": "job_url job_url_direct",
        "posted_at": "date_posted",
    },
    marks=("title job_url site", "title job_url date_posted", "title min_amount interval"),
    converters={"description": from_markdown},
    is_spreadsheet=True,
)

FORMATS = {known.name: known for known in (INDEED, RSS, ATOM, JOB_POSTING, GREENHOUSE, LEVER, JOBSPY)}
