"""Search over the skills that anyone may be shown."""

from core.cache import Held
from skills import popularity, vocabulary
from skills.search_index import SearchIndex
from skills.vocabulary import Entry, Vocabulary

_held: Held[SearchIndex] = Held()


def search_skills(query: str, limit: int = 10, words: Vocabulary | None = None) -> list[Entry]:
    """The best matches for what has been typed so far, through typos and aliases, commonest first."""
    known = words or vocabulary.current()
    index = _held.get((known.revision, popularity.stamp()), lambda _: _build(known))
    return [known.entries[pk] for pk in index.search(query, limit)]


def _build(words: Vocabulary) -> SearchIndex:
    counts = popularity.recent_counts()
    ranked = sorted(words.entries.values(), key=lambda entry: (-counts[entry.id], len(entry.name), entry.name))
    return SearchIndex((name, entry.id) for entry in ranked for name in words.names_of(entry))
