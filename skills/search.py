"""Search over the skills that anyone may be shown."""

from core.cache import ProcessCache
from skills import popularity, vocabulary
from skills.search_index import SearchIndex
from skills.vocabulary import Entry, Vocabulary

_SPARE = 10  # Results asked for beyond twice the limit, since synonyms take one place.
_cache: ProcessCache[SearchIndex] = ProcessCache()


def search_skills(query: str, limit: int = 10, vocab: Vocabulary | None = None) -> list[Entry]:
    """The best matches for what is typed so far, through typos and aliases. Each skill comes once."""
    vocab = vocab or vocabulary.current()
    key = vocab.revision, popularity.cache_key()
    index = _cache.get(key, lambda _: _build(vocab))
    found: dict[int, Entry] = {}
    for pk in index.search(query, limit + min(limit + _SPARE, len(vocab.synonyms))):
        found.setdefault(vocab.canonical(pk), vocab.entries[pk])
    return list(found.values())[:limit]


def _build(vocab: Vocabulary) -> SearchIndex:
    counts = popularity.recent_counts()
    ranked = sorted((-counts[pk], len(name), name, pk) for pk, name, _ in vocab.entries.values())
    return SearchIndex(vocab.terms(pk for *_, pk in ranked))
