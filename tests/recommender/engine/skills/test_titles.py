import pytest

from recommender.engine import stored
from recommender.engine.skills.build import SkillBuild
from recommender.engine.skills.data import SkillReason

GENERAL = ["Communication", "Teamwork"]
WORK = {
    "Security Guard": ["Patrolling", "CCTV Monitoring", "Crowd Control"],
    "Security Engineer": ["CISSP", "Firewalls", "Penetration Testing"],
    "Office Cleaner": ["Floor Care", "Mopping", "Waste Disposal"],
    "Registered Nurse": ["Triage", "Wound Care", "Cannulation"],
    "Research Scientist": ["RNA", "Microscopy", "Cell Culture"],
    "Forklift Operator": ["Forklift Operation", "Reach Truck", "Pallet Wrapping"],
    "Delivery Driver": ["Driving Licence", "Route Planning", "Vehicle Checks"],
    "Legal Counsel": ["Litigation", "Contract Drafting", "Conveyancing"],
    "Backend Developer": ["SOAP", "Windows", "Java"],
}
# These are tagged for cleaners, in a sense that their adverts never use.
STRAY_TAGS = {"Office Cleaner": ["SOAP", "Windows"]}
UNASKED = {"Animal Care": "", "Zoology": "", "Beekeeping": "", "Bread Making": "Baking", "Pastry": "Baking"}


def board(make_site, encoder=None):
    adverts = [(f"{title} {shift}".strip(), title) for title in WORK for shift in ("", "Nights", "Weekends", "Relief")]
    adverts += [(f"Delivery Driver {n}", "Delivery Driver") for n in range(20)]
    postings = [(wording, [*WORK[title], *GENERAL, *STRAY_TAGS.get(title, ())]) for wording, title in adverts]
    mentions = [[*WORK[title], *GENERAL] for _, title in adverts]
    return make_site(postings=postings, mentions=mentions, categories=UNASKED, encoder=encoder)


@pytest.fixture(params=["words", "meaning"])
def site(request, make_site):
    return board(make_site, request.getfixturevalue("encoder") if request.param == "meaning" else None)


@pytest.mark.parametrize(
    ("typed", "work"),
    [
        ("security guard", "Security Guard"),
        ("cleaner", "Office Cleaner"),
        ("RN", "Registered Nurse"),
        ("forklift driver", "Forklift Operator"),
        ("bakend dev", "Backend Developer"),
    ],
)
def test_what_is_particular_to_the_work_comes_first(site, typed, work):
    ranked = site.ask("guided", title=typed, limit=3)
    assert {(scored.skill, scored.reason) for scored in ranked} == {(name, SkillReason.TITLE) for name in WORK[work]}


def test_a_title_never_brings_what_is_hidden_picked_or_skipped(site):
    found = site.suggested("guided", ["Triage"], skipped=["Cannulation"], hidden=["Wound Care"], title="RN", limit=99)
    assert not {*found} & {*WORK["Registered Nurse"]}


@pytest.mark.parametrize("typed", ["qzxv jjkw", "***", '"', "x" * 200])
def test_a_title_that_means_nothing_changes_nothing(site, typed):
    assert site.ask("guided", title=typed) == site.ask("guided")


def test_the_work_is_found_by_meaning_in_a_stored_build(make_site, encoder, tmp_path):
    site = board(make_site, encoder)
    stored.save(site.build, tmp_path)
    site.build = stored.load(SkillBuild, tmp_path)
    assert set(site.suggested("guided", title="lawyer", limit=3)) == set(WORK["Legal Counsel"])


def test_work_that_no_posting_offers_gets_skills_of_like_meaning(make_site, encoder):
    ranked = board(make_site, encoder).ask("guided", title="baker", limit=2)
    assert {scored.skill for scored in ranked} == {"Bread Making", "Pastry"}
    assert {scored.reason for scored in ranked} == {SkillReason.TITLE_WORDS}


TRADES = {"Roofer": "Roofing", "Tiler": "Tiling", "Plasterer": "Plastering", "Glazier": "Glazing", "Joiner": "Joinery"}


@pytest.fixture
def building_site(make_site, encoder):
    """No posting is for a stonemason. The trades near one all ask for the same two skills."""
    postings = [
        (f"{title} {n}", [skill, "Manual Handling", "Numeracy"]) for title, skill in TRADES.items() for n in range(9)
    ]
    postings += [(f"{title} {n}", [*skills, *GENERAL]) for title, skills in WORK.items() for n in range(9)]
    categories = dict.fromkeys([*TRADES.values(), "Stonemasonry", "Upholstery", "Locksmithing", "Brazing"], "Trades")
    return make_site(postings=postings, categories=categories | {"Numeracy": "General"}, encoder=encoder)


def test_what_neighbouring_trades_share_comes_before_most_of_their_own_skills(building_site):
    ranked = building_site.ask("guided", title="stonemason", limit=6)
    assert ranked[0].skill == "Stonemasonry"
    shared = {scored.skill for scored in ranked if scored.reason == SkillReason.RELATED_WORK}
    assert shared >= {"Manual Handling", "Numeracy"}
    assert not shared & {*GENERAL}


def test_an_acronym_is_not_offered_for_being_spelt_like_the_title(make_site, encoder):
    site = make_site(categories={"GLP": "", "Glazing": ""}, encoder=encoder)
    reasons = {scored.skill: scored.reason for scored in site.ask("guided", title="glazier")}
    assert reasons == {"Glazing": SkillReason.TITLE_WORDS, "GLP": SkillReason.OTHER}
