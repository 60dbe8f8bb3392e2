"""Jobs from a file with no id column. The expected ids are those that release 0.1.0 gave these rows."""

from jobs.models import Job

OWN_NAMES = (
    "title,company,location,description,skills,employment_type,salary_min,salary_max,salary_period,posted"
    "_at,url,salary,currency,country,level,latitude,Town\n"
    'R&amp;D Chemist,Hart &amp; Vale,King&#039;s Lynn,"## Role\n'
    "\n"
    '* C\\+\\+",Health &amp; Safety,fulltime,"£30,000","£35,000",year,17/05/2024,https://example.org/?a=1&a'
    "mp;b=2,£30k a year,GBP,GB,senior,52.751,Lynn\n"
    'Porter,,Hull,&lt;p&gt;Moves beds&lt;/p&gt;,,FULL_TIME|contract,,,,"Fri, 17 May 2024 14:30:00 GMT",,£'
    "12 an hour,,,,,\n"
    "Cook,Inn,,,,Part-time,1500,,,2024-05-18,,Competitive,beans,,,,\n"
)
JOBSPY = (
    "site,job_url,title,company,location,date_posted,job_type,interval,min_amount,max_amount,currency,des"
    "cription\n"
    'indeed,https://example.org/1,Analyst,Acme,"Leeds, ENG, GB",2024-05-17,fulltime,yearly,40000.0,50000.'
    "0,GBP,**Reports** daily\n"
)


def ids():
    return dict(Job.objects.values_list("title", "ref"))


def test_ids_stay_as_they_were_though_more_of_each_row_is_read_now(ingest):
    ingest("jobs", OWN_NAMES)
    ingest("jobs", JOBSPY)
    assert ids() == {
        "R&D Chemist": "190e1f7260f6f7683195",
        "Porter": "c09be06c39f57cf70a52",
        "Cook": "0d62b517a82e2d098131",
        "Analyst": "6ded98c6165369ce3544",
    }


def test_rows_that_differ_only_in_what_the_hash_leaves_out_are_different_jobs(ingest):
    text = "title,salary,Town,Seen\nWelder,£15 an hour,Hull,1\nWelder,£17 an hour,Hull,2\nWelder,£15 an hour,York,3\n"
    assert "3 created" in ingest("jobs", text).out
    assert "3 unchanged, 1 repeated" in ingest("jobs", text + "Welder,£15 an hour,York,4\n").out


def test_advice_for_a_missing_title_names_every_likely_column(ingest):
    said = ingest.refused("jobs", "Ref No,Job name,Employer,Town,Pay\n1,Welder,Acme,Hull,£15 an hour\n")
    assert (
        "--map title='Job name' --map id='Ref No' --map company=Employer --map location=Town --map salary=Pay" in said
    )
