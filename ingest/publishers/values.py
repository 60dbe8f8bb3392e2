"""The values that a path alone does not give. Each function takes whatever a file holds at its paths."""

import hashlib
import html
import json
import re
from contextlib import suppress
from typing import Any

from core.records.fields import Invalid
from core.records.markup import is_html, plain_text
from core.records.periods import period_in
from ingest.parsers.numbers import is_missing, is_number
from ingest.paths import as_list, name_key, value_at

_MAX_ID = 150  # leaves room for a source's name
_WORKPLACES = {
    "remote": "remote fullyremote telecommute true 1",
    "hybrid": "hybrid hybridremote wfhflexible",
    "onsite": "onsite workfromoffice",
}
_LEVELS = {
    "entry": "internship entry entrylevel junior graduate",
    "mid": "associate mid midlevel",
    "senior": "senior seniorlevel",
    "manager": "manager",
    "executive": "director executive",
}
_ADDRESS_PARTS = "addressLocality", "addressRegion", "addressCountry"
_ALTERNATE = "alternate", "http://www.iana.org/assignments/relation/alternate"  # the same, by RFC 4287
_MAX_PLACES = 10
_MAX_SKILL_WORDS = 5


def _texts(*values: Any) -> list[str]:
    """An object stands for its name."""
    items = (item for value in values for item in as_list(value))
    named = (item.get("name") if isinstance(item, dict) else item for item in items)
    texts = (str(item).strip() for item in named if isinstance(item, str | int | float))
    return list(dict.fromkeys(filter(None, texts)))


def _text(*values: Any) -> str:
    return next(iter(_texts(*values)), "")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def _plain(values: tuple[Any, ...]) -> list[Any]:
    return [item for value in values for item in as_list(value) if not isinstance(item, dict | list)]


def feed_id(*values: Any) -> Any:
    """The first that there is. One that Kindred could not keep, such as a long address, becomes its hash."""
    ref = next(iter(_plain(values)), None)
    if not isinstance(ref, str):
        return ref
    ref = ref.strip()
    is_usable = len(ref) <= _MAX_ID and ref.isprintable() and {".", ".."}.isdisjoint(ref.split("/"))
    return ref if is_usable else _digest(ref)


def posting_id(value: Any, identifier: Any, node: Any, url: Any, *content: Any) -> Any:
    # A blank node's name, or a bare fragment, is the same on every page.
    address = node if isinstance(node, str) and not node.startswith(("_:", "#")) else None
    return feed_id(value, identifier, address, url) or _digest(json.dumps(content, sort_keys=True))


def names(*values: Any) -> list[str]:
    """Each text is one name, commas and all."""
    return _texts(*values)


def only(*values: Any) -> Any:
    """Nothing, where a job's several places differ."""
    found = set(_plain(values))
    return found.pop() if len(found) == 1 else None


def place(whole: Any, city: Any, region: Any, country: Any) -> str:
    if isinstance(whole, dict):
        parts = (value_at(whole, name) for name in ("city", "region", "state"))
        return ", ".join(_texts(*parts)) or _text(whole, whole.get("country"))
    return "; ".join(_texts(whole)) or ", ".join(_texts(city, region)) or _text(country)


def _word_for(words: dict[str, str], values: tuple[Any, ...]) -> str | None:
    keys = map(name_key, _texts(*values))
    return next((word for key in keys for word in words if key in words[word].split()), None)


def workplace(*values: Any) -> str | None:
    """Words that settle nothing, such as "unspecified", give None."""
    return _word_for(_WORKPLACES, values)


def level(*values: Any) -> str | None:
    """Words that settle nothing, such as "mid-senior level", give None."""
    return _word_for(_LEVELS, values)


def _is_figure(value: Any) -> bool:
    return not isinstance(value, str) or is_number(value)


def figure(*values: Any) -> Any:
    return next(filter(_is_figure, _plain(values)), None)


def wording(*values: Any) -> Any:
    return next((value for value in _plain(values) if not _is_figure(value)), None)


def from_cents(cents: Any) -> Any:
    if isinstance(cents, str) and re.fullmatch(r"\d{1,15}", cents):
        cents = int(cents)
    return cents / 100 if isinstance(cents, int | float) else cents


def named_period(label: Any) -> str | None:
    """From a label such as "Hourly Pay Range"."""
    with suppress(Invalid):
        return period_in(f": {_text(label)[:200]}")
    return _text(label)  # a period that Kindred lacks, which is reported


def departments(names: Any) -> list[str]:
    return [name for name in _texts(names) if name != "No Department"]


def mailbox(address: Any) -> str:
    return _text(address).removeprefix("mailto:")


def unescaped(content: Any) -> Any:
    is_escaped = isinstance(content, str) and "<" not in content
    return html.unescape(content) if is_escaped else content


def rss_link(link: Any, guid: Any, is_permalink: Any) -> str:
    """A guid is the item's address, unless it says that it is not."""
    is_address = _text(guid).startswith(("http://", "https://")) and _text(is_permalink).lower() != "false"
    return _text(link) or atom_link(link) or (_text(guid) if is_address else "")


def atom_link(links: Any) -> str:
    objects = [link for link in as_list(links) if isinstance(link, dict)]
    pages = [link for link in objects if link.get("rel", "alternate") in _ALTERNATE]
    pages.sort(key=lambda link: "html" not in str(link.get("type", "html")))
    return _text(*(link.get("href") for link in pages))


def atom_title(title: Any, kind: Any) -> str:
    text = _text(title)
    return plain_text(f"<p>{text}</p>") if kind in ("html", "xhtml") else text


def atom_content(content: Any, kind: Any, summary: Any, summary_kind: Any) -> str:
    # By RFC 4287, content of a media type that is neither text nor XML is in Base64.
    is_binary = isinstance(kind, str) and "/" in kind and not (kind.startswith("text/") or kind.endswith("xml"))
    if is_binary or not _text(content):
        content, kind = summary, summary_kind
    text = _text(content)
    if kind == "text" and is_html(text):  # it only speaks of tags
        return "<p>{}</p>".format(html.escape(text, quote=False).replace("\n", "<br>"))
    return text


def atom_categories(categories: Any) -> list[str]:
    items = as_list(categories)
    return _texts(*(item.get("label") or item.get("term") if isinstance(item, dict) else item for item in items))


def posting_places(places: Any, regions: Any) -> str:
    """A remote job has no place, but may name the regions that it hires from."""
    found = _texts(*map(_posting_place, as_list(places))) or _texts(regions)
    return "; ".join(found[:_MAX_PLACES])


def _posting_place(location: Any) -> str:
    address = location.get("address", location) if isinstance(location, dict) else location
    address = next(iter(as_list(address)), None)
    if not isinstance(address, dict):
        return _text(address, location)
    parts = (_text(address.get(name)) for name in _ADDRESS_PARTS)
    city, region, country = (None if _is_placeholder(part) else part for part in parts)
    return ", ".join(_texts(city, region)) or _text(location, country)


def _is_placeholder(part: str) -> bool:
    """Search engines want a whole address, so sites fill its gaps. NA is Namibia, or Naples."""
    return part != "NA" and (is_missing(part) or part.lower() == "unavailable")


def posting_skills(skills: Any) -> list[str]:
    """The property may hold prose, which would fill the vocabulary with sentences."""
    listed = [name.strip() for text in _texts(skills) for name in re.split(r"[,;\n|](?![^()]{0,80}\))", text)]
    is_prose = any(len(name.split()) > _MAX_SKILL_WORDS or "<" in name for name in listed)
    return [] if is_prose else listed


def lever_description(opening: Any, plain: Any, lists: Any, *closing: Any) -> str:
    """Lever keeps a job's requirements in `lists`, as items with no list round them."""
    parts = [_text(opening) or html.escape(_text(plain), quote=False).replace("\n", "<br>")]
    for section in as_list(lists):
        if isinstance(section, dict):
            heading = html.escape(html.unescape(_text(section.get("text"))), quote=False)
            parts.append(f"<h3>{heading}</h3><ul>{_text(section.get('content'))}</ul>")
    parts = [part for part in (*parts, *_texts(*closing)) if part]
    return parts[0] if len(parts) == 1 else "".join(f"<div>{part}</div>" for part in parts)
