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

# Names of languages, tools and standards that are more often met as ordinary words.
EVERYDAY_WORDS = _words("""
    access ace act ant apex arc arena arm assembly atom aura babel backbone bamboo bash basic beam blender boost
    bootstrap box buffer bun camel canvas capital cast chef chrome cocoa combine compass confluence consul crystal
    cucumber cut dart delta dig drill eagle echo eclipse edge elastic electron elm ember envoy epic excel expo
    express fabric falcon fix flash flask flow flux forth foundation fusion gem glue go grunt gulp harvest helm hive
    hop illustrator impact inventor it jade jasmine jest julia keynote lean less lighthouse lightning logic loom
    lotus make maple maya mercury meteor mocha monday motion nest next node notes notion nuke numbers office opal
    opera outlook pages paint parcel pascal pig pilot pipeline play polymer premiere presto prism processing project
    publisher puppet quest racket rails ran react reason remedy render resolve rhino ruby rust safe sage salt scheme
    scratch sentry shell sketch slack soap solid sop spark spring square storm stripe swift tally tap teams thrift
    toast unity vault windows word workday zen zoom
""")

CONJUNCTIONS = _words("and or & e y o ou et und oder en och og")
# Before a name, with or without a preposition between: "experience with Go", "using rust".
CUES = _words("""
    background certification certified code coded coding competency competent developed developing experience
    experienced expert expertise exposure familiar familiarity fluency fluent including know knowledge knowledgeable
    like mastery proficiency proficient programming skilled skills understanding using versed written
""")
PREPOSITIONS = _words("in with of")
VENDORS = _words("adobe advanced amazon apache apple atlassian autodesk aws azure embedded google microsoft ms")
# After a name: "Go developer", "excel skills".
ROLES = _words("""
    api app application apps architect backend based certification certified code codebase coding dev developer
    developers development engineer engineers experience expert expertise formulas framework frontend knowledge
    language macros methodologies methodology microservices principles proficiency programmer programmers
    programming scripting scripts sdk skill skills specialist spreadsheet spreadsheets
""")
# After a verb: "Excel at", "React to", "Go the extra mile".
VERB_FOLLOWERS = _words("""
    a above against ahead all an any at back beyond by every far forward from further in into live of on our out
    over sure the their through to under up when with within you your
""")
# Before a letter or a code that is a label: "Class C", "Annex R".
LABELS = _words("""
    annex appendix band blk block building category class form gate grade group hepatitis level lobby option part
    phase plan schedule section series shift tier tower type unit vitamin wing zone
""")
