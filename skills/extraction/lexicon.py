"""What is known of words before a site has postings of its own to learn from."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Never a skill on their own, however they are written.
STOP_WORDS = _words("""
    a about above after again against all also am an and any are as at be because been before being below between
    both but by can could did do does doing down during each either else etc few for from further had has have
    having he her here him his how i if in into is its just may me might more most must my no nor not of off on once
    only or other others our out over own per same shall she should so some such than that the their them then there
    these they this those through to too under until up upon us very via was we well were what when where which
    while who whom whose why will with within without would yes you your
""")
# They add nothing to a name: "Good Communication Skills".
FILLER_WORDS = STOP_WORDS | _words("ability able excellent experience good knowledge skill strong")

# Names of languages, tools and standards that are more often met as ordinary words.
EVERYDAY_WORDS = _words("""
    able access ace act ant apex arc arena arm assembly atom aura babel backbone bamboo bash basic beam blender
    boost bootstrap box buffer bun camel canvas capital cast chef chrome cocoa combine compass confluence consul
    crystal cucumber cut dart delta dig drill eagle echo eclipse edge elastic electron elm ember envoy epic excel
    expo express fabric falcon fix flash flask flow flux forth foundation fusion gem glue go grunt gulp harvest helm
    hive hop illustrator impact inventor it jade jasmine jest julia keynote lean less lighthouse lightning logic
    loom lotus make maple maya mercury meteor mocha monday motion nest next node notes notion nuke numbers office
    opal opera outlook pages paint parcel pascal pig pilot pipeline play polymer premiere presto prism processing
    project publisher puppet quest racket rails ran react reason remedy render resolve rest rhino ruby rust safe
    sage salt san scheme scratch sentry shell sketch slack soap solid sop spark spring square step storm stripe
    swift tally tap teams thrift toast unity vault windows word workday zen zoom
""")

# Languages, which are nationalities too.
LANGUAGES = _words("""
    arabic bengali burmese cantonese chinese czech danish dutch english filipino finnish french german greek hebrew
    hindi hungarian indonesian irish italian japanese korean malay mandarin norwegian persian polish portuguese
    punjabi romanian russian spanish swahili swedish tamil thai turkish ukrainian urdu vietnamese welsh
""")

# Words with these endings name an activity or a field, and so mean their skill however they are written.
ACTIVITY_ENDINGS = ("ing", "ion", "ment", "ship", "ics", "y", "nce", "ure", "work", "care", "ão", "ión", "ung", "mento")

CONJUNCTIONS = _words("and or & e y o ou et und oder en och og")
PREPOSITIONS = _words("in with of em com de en con avec mit")
BEFORE_AN_ITEM = CONJUNCTIONS | PREPOSITIONS | {"as"}
AFTER_AN_ITEM = CONJUNCTIONS | _words("etc is preferred required")
# Before a name: "using rust", "Skills: Go".
CUES = _words("""
    advanced embedded fluent including know languages like native skills speak speaking spoken stack technologies
    tools usando using written
""")
# Before a preposition and a name: "experience with Go".
CUES_WITH_PREPOSITION = _words("""
    background bilingual built certification certified code coded coding comfortable command communicate competency
    competent conhecimento conhecimentos connaissance conocimiento conocimientos conversant converse degree
    developed development diploma dominio domínio erfahrung experience experienced experiencia experiência expert
    expertise expérience familiar familiarity fluency fluent kenntnisse knowledge knowledgeable mastery maîtrise
    proficiency proficient programming skilled skills understanding use versed written
""")
VENDORS = _words("adobe amazon apache apple atlassian autodesk google ibm microsoft ms oracle")
# Products that are nothing in particular without their maker's name.
PLAIN_PRODUCTS = _words("ads analytics classroom cloud database drive forms project search workspace")
# After a name in any case: "go developer", "excel skills".
TECHNICAL_ROLES = _words("""
    codebase coding dev developer developers engineer engineers formulas macros methodologies methodology
    microservices programmer programmers programming scripting scripts sdk skill skills spreadsheet spreadsheets
""")
# After a name with a capital: "Swift experience".
ROLES = TECHNICAL_ROLES | _words("""
    api app application applications apps architect backend based certification certified cloud code consultant
    development essential experience expert expertise framework frontend knowledge language practices preferred
    principles proficiency required
""")
SPEECH = _words("""
    communication conversation dialect due fluency fluently interpreter languages lessons level literacy mandatory
    needed oral speaker speakers speaking spoken teacher teaching translation translator tutor verbal writing
    written
""")
AFTER_A_LANGUAGE = SPEECH | ROLES | LANGUAGES | STOP_WORDS | CONJUNCTIONS
# The tokens that a denial is found by: "don't" is split before its "t".
NEGATIONS = _words("keine lack lacking lacks learn never no not sans sem sin t unfamiliar without yet")
EXPERIENCE = _words("""
    background conhecimento conocimientos erfahrung experience experiencia experiência expérience kenntnisse
    knowledge skills
""")
# After a name that opens a clause of its own: "..., Excel is a must".
PREDICATES = _words("a are essential is preferred skills will would")
HONORIFICS = _words("Dr Miss Mr Mrs Mx Prof")
STREETS = _words("Ave Avenue Boulevard Crescent Lane Rd Road St Street Terrace")
# Before a verb that only says what is going on: "we are recruiting".
PROGRESSIVES = _words("actively are currently now re urgently")
# Before a letter or a code that is a label: "Class C", "Annex R".
LABELS = _words("""
    annex appendix band blk block building category class form gate grade group hepatitis level lobby option part
    phase plan schedule section series shift tier tower type unit vitamin wing zone
""")
