import pytest

from skills.extraction.extractor import Extractor
from skills.extraction.judge import MAX_MENTIONS, Judge
from skills.extraction.postings import posting_text
from skills.extraction.terms import Ambiguity

NAMES = [
    *("React", "Spring", "REST", "Excel", "Go", "Swift", "Python", "Java", "SQL", "Welding", "Payroll", "Yoga"),
    *("Mentoring", "Logistics", "Marketing", "Microsoft Word", "Data Protection", "Insurance", "Testing", "Budget"),
    *("Vendas", "Contabilidade", "Buchhaltung", "Boekhouding", "会计"),
]
LEARNT = {"testing": Ambiguity.BROAD, "budget": Ambiguity.GENERIC}
EXTRACTOR = Extractor([(name, pk) for pk, name in enumerate(NAMES)], LEARNT)


def by_rules(text):
    return [NAMES[pk] for pk in EXTRACTOR.count(text)]


class Recording:
    def __init__(self, encoder):
        self.encoder, self.texts = encoder, []

    def encode(self, texts):
        self.texts += texts
        return self.encoder.encode(texts)


@pytest.fixture
def read(encoder):
    judge = Judge(encoder)
    return lambda text, **options: [NAMES[pk] for pk in judge.count_all(EXTRACTOR, [text], **options)[0]]


@pytest.mark.parametrize(
    "text",
    [
        "Staff enjoy free yoga on Fridays and a generous holiday allowance.",
        "You get private dental insurance and a yearly bonus.",
        "Established in 1952, we are the region's largest logistics group, with nine depots.",
        "Email your CV in Microsoft Word before the closing date.",
        "Your application is stored in line with our data protection notice.",
    ],
)
def test_perks_blurb_and_small_print_state_no_skill(read, text):
    assert by_rules(text)
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("You will teach yoga to small groups of beginners.", "Yoga"),
        ("Assess insurance claims and write reports on them.", "Insurance"),
        ("At least two years in logistics are required.", "Logistics"),
        ("Run the monthly payroll for 200 staff.", "Payroll"),
        ("You know Spring well.", "Spring"),
        ("Our family firm, founded in 1952, wants a Python developer.", "Python"),
    ],
)
def test_a_requirement_or_a_duty_does(read, text, skill):
    assert read(text) == [skill]


def test_each_sentence_of_a_paragraph_is_judged_alone(read):
    text = "You know SQL well. We offer mentoring and free lunches. You will do some welding on site."
    assert read(text) == ["SQL", "Welding"]


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("You will write our new screens using modern react components.", "React"),
        ("You must have designed rest services before.", "REST"),
        ("You will prepare the stock reports in excel each week.", "Excel"),
        ("You have built services on spring with hibernate.", "Spring"),
    ],
)
def test_an_everyday_word_counts_where_it_names_the_skill(read, text, skill):
    assert by_rules(text) == []
    assert read(text) == [skill]


@pytest.mark.parametrize(
    "text",
    [
        "You must be able to react calmly when a server fails.",
        "Share your code with the rest of the developers.",
        "You will excel at solving technical problems.",
        "You will go to each site and give a swift answer.",
        "You will plant the beds each Spring and summer.",
    ],
)
def test_and_never_in_its_ordinary_sense(read, text):
    assert read(text) == []


def test_a_broad_word_counts_in_a_clear_requirement_but_a_generic_one_does_not(read):
    text = "You will be responsible for testing each release within the budget."
    assert by_rules(text) == []
    assert read(text) == ["Testing"]


@pytest.mark.parametrize(
    "text",
    [
        "Buscamos profissional para atuar com vendas e contabilidade em nossa empresa.",
        "Wir sind ein Team in Berlin und suchen Verstärkung für Buchhaltung und Marketing.",
        "Je hebt ervaring in boekhouding of logistics en je werkt graag in een team.",
        "我们公司招聘会计，要求熟悉Python。",
        "About us: we are a leading firm with offices in ten countries.\nO candidato cuidará da contabilidade e das vendas da filial.",  # noqa: E501
        "Yoga, Insurance, Mentoring",
    ],
)
def test_other_languages_and_bare_lists_keep_their_skills(read, text):
    assert read(text) == by_rules(text) != []


def test_a_postings_title_and_its_listed_requirements_count_unjudged(encoder):
    recording = Recording(encoder)
    text = posting_text("Yoga for our staff", "<h3>Requirements:</h3><ul><li><p>Your own insurance</p></li></ul>")
    [counts] = Judge(recording).count_all(EXTRACTOR, [text], titled=True)
    assert [NAMES[pk] for pk in counts] == ["Yoga", "Insurance"]
    assert "Your own insurance" not in recording.texts


def test_small_print_after_a_list_of_requirements_is_judged(read):
    description = "<p>Requirements</p><ul><li>Some welding</li></ul><p>Send us your CV in Microsoft Word.</p>"
    assert read(posting_text("Fitter", description), titled=True) == ["Welding"]


def test_all_of_a_resume_is_about_its_writer(read):
    text = "The company, founded in 1952, is a leading provider of logistics with offices in ten countries."
    assert read(text) == []
    assert read(text, resumes=True) == ["Logistics"]


def test_only_sentences_with_a_name_are_encoded_and_each_once(encoder):
    recording = Recording(encoder)
    judge = Judge(recording)
    judge.count_all(EXTRACTOR, [""])  # fits the classifiers
    recording.texts.clear()
    judge.count_all(EXTRACTOR, ["You will do the welding. The pay is good."] * 3)
    assert recording.texts == ["You will do the welding"]


def test_past_the_limit_a_long_text_is_left_to_the_rules(encoder):
    recording = Recording(encoder)
    text = " ".join(f"You will do the welding on line {n}." for n in range(MAX_MENTIONS + 50))
    assert Judge(recording).count_all(EXTRACTOR, [text]) == [{NAMES.index("Welding"): MAX_MENTIONS + 50}]
    assert sum(one.startswith("You will do the welding") for one in recording.texts) == MAX_MENTIONS
