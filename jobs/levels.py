"""A job's level, from its title and from the experience that it asks for.

The words are English, Portuguese, Spanish, French, German, Dutch, Italian and Polish, with
the commonest in Russian, Chinese, Japanese and Korean. `jobs.pay_levels` judges the rest.
"""

import re
from collections.abc import Iterable, Iterator

from core.work import Level
from text.normalise import fold_words

LADDER = Level.values
ENTRY, MID, SENIOR, MANAGER, EXECUTIVE = LADDER
_MID_YEARS, _SENIOR_YEARS, _MOST_YEARS = 2, 5, 15


def _words(spaced: str, unspaced: str = "") -> re.Pattern[str]:
    """Alternatives that are parted by white space. An underscore stands for a space."""
    whole = "|".join(spaced.split()).replace("_", " ")
    return re.compile("|".join([rf"\b(?:{whole})\b", *unspaced.split()]))


# Words of rank that say whom the job serves or what it deals in.
_NOT_A_RANK = _words(
    r"""
    (?:to|for|da|do|del|des|du)_(?:the_|a_)?(?:\w+_){0,2}?(?:ceo|cfo|coo|cto|md|vp|president\w*|chairman)
    (?:to|for)_(?:the_|a_)?(?:\w+_){0,2}?(?:directors?|managers?|head|chief|partners?|founder)\b.*
    (?:ceo|cfo|coo|cto|director|president)s?_(?:s_)?office office_of_the_.*
    seniors?_(?:care|living|home|citizens?|school|high|cent(?:re|er)|community|activity|services)
    junior_(?:school|college|high) (?:post_?)graduate graduate_(?:school|studies|admissions|programmes)
    lead_gen\w* (?:sales|warm|free)_leads? (?:chef|cheffe)_de_(?:partie|rang)
    pl_sql pl_1 sr_iov entry_(?:clerk|operator)
    (?:configuration|endpoint|identity|tag|solution|package|case)_managers?
    """
)
_TRAINEE = _words(
    r"""
    interns? internships? trainees? traineeship apprentice\w* graduates? fresh_grads? freshers? entry_level ^entry
    no_exp\w* management_associate student_(?:assistant|worker) working_student
    estagi\w+ aprendiz becari[oa] practicante pasante stagiaire stagiair alternan(?:t|te|ce) apprentie? debutante?
    praktik\w+ werkstudent\w* azubi auszubildende\w* ausbildung berufseinsteiger\w* absolvent\w*
    tirocin\w+ stagista stazyst\w+ стажер\w*
    """,
    "实习 實習 应届 インターン 新卒 未経験 인턴 신입",
)
_EXECUTIVE = _words(
    r"""
    chief_(?:\w+_){1,3}officer chief_executive ceo cfo coo cto cio ciso cmo chro president presidente [se]?vp
    directors? diretora? directora directeur directrice direttore direktor\w* dyrektor geschaftsfuhrer\w* vorstand
    managing_partner country_(?:head|manager) директор
    """,
    "总监 總監 总经理 總經理 总裁 取締役 執行役員",
)
# Titles that sound higher than they stand.
_BELOW_EXECUTIVE = _words(
    r"""
    (?:assistant|asst|associate|deputy|account|art|creative|funeral|casting|music|activities|activity)_directors?
    (?:assistant|asst|associate)_vice_president avp directora?_de_arte diretora?_de_arte
    """
)
_MANAGER = _words(
    r"""
    managers? mgr head supervisors? superintendent foreman team_leader (?:team|shift)_lead shift_leader
    executive_chef chief (?:school|centre|center|vice|preschool)_principal headteacher
    gerente gestora? coordenadora? supervisora encarregad[oa] jef[ea] encargad[oa] responsable responsabile
    chef_d_equipe chef_de_(?:projet|service) \w*leiter(?:in)? \w*leitung teamleider kierowni\w+ руководитель начальник
    """,
    "经理 經理 主管 店长 店長 部長 課長 マネージャー 팀장",
)
_SENIOR = _words(
    r"""
    senior sr snr lead leader principal staff_(?:\w+_){0,2}(?:engineer|scientist|developer) expert iii iv sous_chef
    especialista lider confirmee? starsz[ya] старший ведущий
    """,
    "高级 高級 资深 資深 シニア 시니어",
)
_MID = _words(r"mid_level mid_weight midweight mid intermediate ii pleno pl semi_senior ssr medior", "中级")
_JUNIOR = _words(r"junior jr jnr (?<=\w_)i$ mlodsz[ya] младший", "初级 初級 ジュニア 주니어")
_RANKS = (_MID, MID), (_JUNIOR, ENTRY), (_SENIOR, SENIOR)
# Work that people commonly start in, unless the advert asks for years of it.
_FIRST_JOB = _words(
    r"""
    (?<!executive_)assistants?(?!_(?:professor|engineer|editor|controller)) asst
    clerks? cashiers? crew helpers? packers? pickers?
    cleaners? dishwashers? attendants? waiters? waitress\w* servers?$ baristas? receptionists? porters? labou?rers?
    general_workers? promoters? aides? (?:sales|retail|store|warehouse)_associates? team_members? data_entry
    (?:package|baggage|material)_handlers? demonstrators? stockers? greeters? couriers? ushers? seasonal
    auxiliar assistente ajudante atendente ayudante asistente \w*helfer\w* aushilfe
    """,
    "助理 アルバイト",
)
_ALTERNATIVES = re.compile(r"(?<!\bpl)/|\bor\b|\bou\b", re.IGNORECASE)
_OPTIONAL_RANK = re.compile(r"\((?:senior|snr|sr)\.?\)(?=\s*\w)", re.IGNORECASE)

_COUNTING = "one two three four five six seven eight nine ten", "um dois três quatro cinco seis sete oito nove dez"
_NUMBERS = {word: number for words in _COUNTING for number, word in enumerate(words.split(), 1)}
_NUMBER = rf"\d{{1,2}}(?:[.,]5)?|{'|'.join(_NUMBERS)}"
_YEARS_WORD = re.compile(r"(?:years?|yrs?|a[nñ]os?|ans|jahren?|jaar|anni|lata?|года?|лет)\b|年|년")
_YEARS_NUMBER = re.compile(
    rf"(?<![\d.,a-z])({_NUMBER})\)?(?:\s*(?:[-–—~]|to|or|a|à|e|y|bis)\s*(?:{_NUMBER}))?"
    r"\s*(?:\(\w+\)|\+|or more|plus|ou mais)?[\s-]*(?:working |full )?$"
)
_EXPERIENCE = re.compile(
    r"exp[eé]ri|\bexp\b|erfahrung|ervaring|esperienza|viv[eê]ncia|atua[cç]|doświadcz|опыт|经验|經驗|経験|경력"
    r"|\b(?:minimum|min|at least|mínimo|minimo)\b|(?:years?|yrs?)['’]? (?:in|as|working)\b"
)
_NOT_EXPERIENCE = re.compile(r"\W*(?:old|of age|de idade|contract|bond|warranty|degree|diploma|course|renewable|ago)")
_ABOUT_EMPLOYER = re.compile(r"\b(?:we have|we've|we bring|our|has|established|founded|history|empresa|somos|há)\b")
_CEILING = re.compile(r"(?:up to|less than|under|maximum(?: of)?|até)\s*$")
_NO_EXPERIENCE = re.compile(
    r"no (?:prior |previous |work |relevant )*experience (?:is )?(?:required|needed|necessary)"
    r"|experience (?:is )?not (?:required|needed|necessary)|without (?:any |prior )?experience (?:are|may|can)"
    r"|fresh (?:\w+ )?grad\w* (?:\w+ ){0,4}(?:welcome|encouraged|considered)|entry.level (?:role|position|candidates)"
    r"|sem experiência|sin experiencia|não é necessári[oa] experiência|débutant accepté|keine berufserfahrung"
)
_SENTENCE_END = re.compile(r"[\n;•]|\.\s")


def level_of_title(title: str) -> str:
    """The level that its words of rank give, or nothing. Of "Executive / Senior Executive" that is nothing."""
    title = _OPTIONAL_RANK.sub("", title)
    names = [_NOT_A_RANK.sub(" ", fold_words(name)).strip() for name in _ALTERNATIVES.split(title)]
    levels = [_rank(name) for name in names]
    found = sorted(filter(None, levels), key=LADDER.index)
    if not found:
        return ""
    if found[0] == ENTRY and SENIOR in found:
        return ""
    if names[1:] and names[0] in ("senior", "sr", "snr") and not levels[1]:  # "Senior / Staff Nurse"
        return ""
    noun = names[0].rpartition(" ")[2]
    is_also_unranked = not levels[0] and any(noun in name.split()[1:] for name in names[1:])
    return "" if is_also_unranked else found[0]


def _rank(name: str) -> str:
    if _TRAINEE.search(name):
        return ENTRY
    if _BELOW_EXECUTIVE.search(name):
        return MANAGER
    if _EXECUTIVE.search(name):
        return EXECUTIVE
    if _MANAGER.search(name):
        return MID if _JUNIOR.search(name) else MANAGER
    ranks = [level for words, level in _RANKS if words.search(name)]
    if ranks == [ENTRY, SENIOR]:  # "Junior to Senior", "Junior Sous Chef"
        return MID
    return min(ranks, key=LADDER.index, default="") if "semi senior" not in name else MID


def usual_level(title: str) -> str:
    """For a job that gives no other sign."""
    return ENTRY if _FIRST_JOB.search(fold_words(title)) else MID


def is_traineeship(employment_types: Iterable[str]) -> bool:
    names = [fold_words(name) for name in employment_types]
    return bool(names) and all(map(_TRAINEE.search, names))


def level_of_experience(text: str) -> str:
    """By the most years that the advert's plain text requires, or nothing."""
    text = text.lower()
    years = max(_years_required(text), default=None)
    if years is None:
        return ENTRY if _NO_EXPERIENCE.search(text) else ""
    return level_of_years(years)


def level_of_years(years: float) -> str:
    return ENTRY if years < _MID_YEARS else MID if years < _SENIOR_YEARS else SENIOR


def _years_required(text: str) -> Iterator[float]:
    """The low end of each span of years that is about the applicant's experience."""
    for word in _YEARS_WORD.finditer(text):
        before = _SENTENCE_END.split(text[max(0, word.start() - 70) : word.start()].replace("min. ", "min "))[-1]
        after = _SENTENCE_END.split(text[word.end() : word.end() + 70])[0]
        number = _YEARS_NUMBER.search(before)
        if not number or _NOT_EXPERIENCE.match(after) or not _EXPERIENCE.search(before + word[0] + after):
            continue
        lead_in = before[: number.start()]
        years = _NUMBERS.get(number[1]) or float(number[1].replace(",", "."))
        if years <= _MOST_YEARS and not _ABOUT_EMPLOYER.search(lead_in):
            yield 0 if _CEILING.search(lead_in) else years
