from skills.extraction.extractor import Extractor
from skills.extraction.postings import posting_text
from skills.extraction.usage import UsageCounts

NAMES = ["Welding", "Qualität", "Analyze", "Packing", "AWS", "Python", "Apache Kafka", "Chef"]
TERMS = [(name, index) for index, name in enumerate(NAMES)]
WELDERS = [("You will do welding.", ["Welding"])] * 20


def site(postings, curated=(), profile_shares=()):
    """How a site with these (text, tags) postings reads a text."""
    tagged = [(text, {NAMES.index(tag) for tag in tags}) for text, tags in postings]
    ambiguities = UsageCounts(Extractor(TERMS), tagged).ambiguities(
        curated=set(map(NAMES.index, curated)),
        profile_shares={NAMES.index(name): share for name, share in profile_shares},
    )
    extractor = Extractor(TERMS, ambiguities)
    return lambda text: [NAMES[skill] for skill in extractor.count(text)]


def test_one_employers_tag_does_not_turn_a_common_word_into_a_skill():
    read = site(WELDERS + [("wir liefern qualität", [])] * 40 + [("qualität", ["Qualität"])])
    assert read("Wir liefern Qualität beim welding") == ["Welding"]
    assert read("Erfahrung mit Qualität") == ["Qualität"]
    assert read("Welding, Qualität") == ["Welding", "Qualität"]


def test_a_common_word_that_people_hold_or_a_vocabulary_lists_stays_a_skill():
    postings = WELDERS + [("some packing too", [])] * 40 + [("packing", ["Packing"])]
    assert site(postings)("some packing too") == []
    assert site(postings, profile_shares=[("Packing", 0.2)])("some packing too") == ["Packing"]
    assert site(postings, profile_shares=[("Packing", 0.001)])("some packing too") == []
    assert site(postings, curated=["Packing"])("some packing too") == ["Packing"]


def test_a_product_named_after_a_verb_needs_context_even_on_a_site_without_tags():
    read = site([("You get to analyze samples and do packing.", [])] * 20, curated=NAMES)
    assert read("You get to analyze samples and do packing.") == ["Packing"]
    assert read("Experience with Analyze") == ["Analyze"]


def test_an_acronym_with_a_second_meaning_on_the_site_needs_context():
    assert site([])("Basic pay plus AWS each year") == ["AWS"]
    read = site(WELDERS + [("Basic pay plus AWS each year", [])] * 400 + [("Python and AWS", ["AWS"])] * 15)
    assert read("Basic pay plus AWS each year") == []
    assert read("Python and AWS") == ["Python", "AWS"]


def test_a_product_that_is_always_written_as_a_name_is_known_without_its_maker():
    assert site([])("We stream through Kafka daily") == []
    assert site([("We stream through Kafka daily", [])] * 20)("We stream through Kafka daily") == ["Apache Kafka"]


def test_an_everyday_word_that_employers_do_tag_needs_no_context():
    assert site([])("our new chef runs the pass") == []
    assert site([("our new chef runs the pass", ["Chef"])] * 20)("our new chef runs the pass") == ["Chef"]


def test_perks_and_small_print_are_left_out_of_a_posting():
    description = (
        "<p>Weld frames.</p><h3>What we offer</h3><ul><li>Mentoring</li><li>Coaching</li></ul>"
        "<h3>Requirements</h3><p>Read drawings. By submitting a CV you agree to our research.</p>"
    )
    lines = posting_text("Welder", description).splitlines()
    assert list(filter(None, lines)) == ["Welder", "Weld frames.", "Requirements", "Read drawings."]
