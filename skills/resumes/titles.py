"""Job titles in a line of a résumé, told by their head noun, and the skills that they name."""

import re
from collections.abc import Iterator

from skills.resumes.dates import PERIOD
from skills.resumes.sections import BULLET
from text.normalise import fold_words

MAX_TITLE_WORDS = 7
_MAX_TITLE_LENGTH = 80
_MAX_LINE_LENGTH = 160

_OCCUPATIONS = frozenset(
    """
    accountant actor actuary administrator adviser advisor agent aide analyst animator apprentice architect artist
    assessor assistant associate attendant attorney auditor baker banker barber barista barrister bartender
    beautician bookkeeper bricklayer broker builder butcher buyer caregiver carer caretaker carpenter cashier ceo
    cfo chef chemist cleaner clerk coach concierge consultant controller coo cook coordinator copywriter counsel
    counsellor counselor courier cto curator decorator dentist designer developer dietitian director dishwasher
    dispatcher doctor drafter draughtsman driver economist editor educator electrician engineer estimator executive
    fabricator farmer firefighter fitter florist foreman founder gardener generalist guard guide hairdresser handler
    handyman helper host hostess housekeeper illustrator inspector installer instructor intern interpreter janitor
    joiner journalist laborer labourer lawyer lead leader lecturer librarian lifeguard machinist manager marketer
    mechanic merchandiser midwife nanny nurse officer operative operator optician owner packer painter paralegal
    paramedic partner pharmacist photographer physician picker pilot planner plasterer plumber porter practitioner
    president principal producer professor programmer promoter receptionist recruiter rep reporter representative
    researcher roofer salesperson scaffolder scheduler scientist secretary solicitor specialist steward storekeeper
    strategist stylist superintendent supervisor surgeon surveyor tailor teacher technician teller tester trader
    trainee trainer translator treasurer tutor underwriter veterinarian waiter waitress warden welder worker writer
    analista assistente auxiliar consultor consultora coordenador coordenadora desenvolvedor desenvolvedora
    enfermeira enfermeiro engenheira engenheiro gerente tecnico vendedor desarrollador ingeniero ingeniera
    enfermera developpeur ingenieur responsable entwickler
    """.split()  # noqa: SIM905
)
_OCCUPATION_ENDINGS = ("ologist", "therapist", "grapher", "keeper")
_ABBREVIATIONS = {"RN": "Nurse", "RGN": "Nurse", "LPN": "Nurse"}
_HEAD_FIRST = re.compile(r"(?:\w+ )?(?:head|director|vp|vice president|chief) of \w|\w+ de \w", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,|\t•·;:()@]| [-–—/]+ |[–—]| (?:at|with|for) |(?<=\w{4})\. ")
_GRADE = re.compile(r"(?: (?:I{1,3}|IV|[1-5]))$")
# "Sam Baker" is a person, and "Head Baker" a job.
_SURNAMES = frozenset({"baker", "barber", "butcher", "carpenter", "cook", "farmer", "gardener", "porter", "steward"})
_BEFORE_SURNAMES = frozenset(
    """apprentice artisan assistant dairy finish head hospital hotel junior kitchen landscape lead line master night
    pastry prep school senior site trainee""".split()  # noqa: SIM905
)
_SMALL_WORDS = frozenset({"of", "and", "de", "in"})
_NOT_IN_TITLES = frozenset({"a", "an", "the", "to", "as", "my", "i", "we", "our", "certified", "ltd", "inc"})
# The ending of an occupation, and of what its holder does: welder and welding.
_TRADE_ENDINGS = (
    ("e", "ing"),
    ("er", "ing"),
    ("er", "ering"),
    ("er", "ement"),
    ("er", "ment"),
    ("er", "y"),
    ("ter", "try"),
    ("or", "ing"),
    ("or", "ion"),
    ("or", ""),
    ("ant", "ing"),
    ("ist", "y"),
    ("yst", "ysis"),
    ("wife", "wifery"),
)


def is_occupation(word: str) -> bool:
    folded = fold_words(word)
    return word in _ABBREVIATIONS or folded in _OCCUPATIONS or folded.endswith(_OCCUPATION_ENDINGS)


def phrases(line: str) -> list[str]:
    """The parts of a line such as "Welder, Acme Ltd | 2019 – 2022", without its period."""
    parts = _SEPARATOR.split(PERIOD.sub("|", line))
    return [phrase for part in parts if (phrase := part.strip(" -."))]


def titles_in(line: str) -> list[str]:
    """As written. A sentence has none: it may speak of other people's jobs."""
    if len(line) > _MAX_LINE_LENGTH:
        return []
    if bullet := BULLET.match(line):
        line = line[bullet.end() :] if PERIOD.search(line) else ""
    parts = phrases(line)
    # A title leads its line, or follows a name or an employer.
    return [part for at, part in enumerate(parts[:3]) if _is_title(part) and all(map(_is_capitalised, parts[:at]))]


def _is_title(phrase: str) -> bool:
    words = _GRADE.sub("", phrase).split()
    if len(phrase) > _MAX_TITLE_LENGTH or len(words) > MAX_TITLE_WORDS:
        return False
    if _NOT_IN_TITLES.intersection(map(str.lower, words)):
        return False
    if not _is_capitalised(phrase) and (len(words) > 3 or words[0].endswith("ed") or phrase.islower()):
        return False
    if len(words) == 2 and words[1].lower() in _SURNAMES and words[0].lower() not in _BEFORE_SURNAMES:
        return False
    if _HEAD_FIRST.match(phrase) and (" de " not in phrase.lower() or is_occupation(words[0])):
        return True
    return is_occupation(words[-1].rpartition("/")[2])


def _is_capitalised(phrase: str) -> bool:
    return not any(word.islower() and word not in _SMALL_WORDS for word in phrase.split())


def trade_names(title: str) -> Iterator[str]:
    """What the title's skill may be called, longest first: "Project Management" for "Senior Project Manager"."""
    *qualifiers, head = _GRADE.sub("", title).split()
    head = _ABBREVIATIONS.get(head, head).lower()
    trades = [head.removesuffix(old) + new for old, new in _TRADE_ENDINGS if head.endswith(old)]
    for at in range(len(qualifiers) + 1):
        yield from (" ".join([*qualifiers[at:], trade]) for trade in trades)
