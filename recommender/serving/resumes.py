"""Reading a text in a request, with the encoder that the live skills build carries."""

from core.cache import ProcessCache
from recommender.builds.live import live
from skills.extraction.judge import Judge
from skills.resumes.parsing import Resume, parse_resume
from skills.vocabulary import Vocabulary

_judge: ProcessCache[Judge] = ProcessCache()


def read_text(text: str, vocab: Vocabulary) -> Resume:
    """By the rules alone until there is such a build. That encoder stores nothing."""
    loaded = live("skills")
    encoder = loaded.fitted.encoder if loaded.fitted else None
    judge = _judge.get(loaded.key, lambda _: Judge(encoder)) if encoder else None
    return parse_resume(text, vocab, judge)
