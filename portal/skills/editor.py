"""The skill editor: onboarding's first step, later changes, and a visitor's trial."""

from contextlib import suppress
from functools import partial
from typing import Any

from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from accounts.models import User
from core.records import fields
from core.records.batch import InvalidRecords
from portal.skills.board import SuggestionBoard
from portal.skills.profile import Profile, UserProfile, profile_of
from portal.skills.typed import split_skills, split_typed
from portal.visitors import is_partial, signed_in
from recommender.serving.jobs import JobService
from skills import vocabulary
from skills.models import UserSkill
from skills.preferences import MAX_TITLES
from skills.profiles import MAX_SKILLS
from skills.search import search_skills

MAX_RESULTS = 8
_text = partial(forms.CharField, required=False, max_length=fields.MAX_NAME)


class EditorForm(forms.Form):
    """Each of the editor's buttons sends one of these, and the search box sends `q`.

    In a browser a control hides its form's method of the same name, so none may be called `remove`, which htmx uses.
    """

    tap = _text()  # a suggestion
    untick = _text()  # a suggestion that is ticked
    add = _text()  # a result of the search, or the person's own words
    drop = _text()  # one of the person's skills
    job_title = _text()
    drop_title = _text()  # one of the jobs that the person wants
    others = _text()
    q = _text()

    def of(self, name: str) -> str:
        """The named value on one line, or nothing if it is absent or unfit."""
        self.is_valid()
        return " ".join(self.cleaned_data.get(name, "").split())


def skills_lacking(profile: Profile) -> int:
    """How many more skills onboarding asks for. It asks none of a visitor, or of someone who has finished it."""
    if profile.user is None or profile.user.onboarded_at:
        return 0
    return max(int(settings.KINDRED_MIN_SKILLS) - len(profile.skills()), 0)


def try_adding(request: HttpRequest, profile: Profile, names: list[str], source: UserSkill.Source) -> bool:
    """Adds the skills, or leaves a message that says why not."""
    try:
        profile.add(names, source)
    except fields.Invalid:
        limits = {"skills": MAX_SKILLS, "characters": fields.MAX_NAME}
        error = _("Nothing was added. A profile holds up to %(skills)d skills, of %(characters)d characters each.")
        messages.error(request, error % limits)
        return False
    return True


def editor_context(profile: Profile, board: SuggestionBoard | None = None) -> dict[str, Any]:
    board = board or SuggestionBoard()
    if not board.rows:
        board.refill(_picked(profile))
    return {
        "board": board,
        "held": profile.skills(),
        "titles": profile.preferences().titles,
        "lacking": skills_lacking(profile),
        "minimum": settings.KINDRED_MIN_SKILLS,
        "matching": JobService(profile.requester()).matching_count(),
    }


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def editor(request: HttpRequest) -> HttpResponse:
    profile = profile_of(request)
    if isinstance(profile, UserProfile):
        profile.start()
    board, action = SuggestionBoard.unpack(request.POST.get("board", "")), EditorForm(request.POST)
    # What is typed may become a new name in the vocabulary.
    if (action.of("add") or action.of("tap")) and (error := ratelimit.consume_or_429(request, action="skill")):
        return error
    change = _apply(request, profile, board, action)
    context = editor_context(profile, board) | (change or _found(action.of("q")))
    if is_partial(request):
        return trigger_client_event(render(request, "portal/skills/_change.html", context), "skills-changed")
    return render(request, "portal/skills/editor.html", context)


def _apply(request: HttpRequest, profile: Profile, board: SuggestionBoard, action: EditorForm) -> dict[str, Any]:
    """Acts, and says what to redraw: one `place` and perhaps a `new_row`, or all if `dealt`.

    The keyboard goes to the offer at `focus`, or to the person's own skills if one was `dropped` from there.
    """
    if name := action.of("tap"):
        if not try_adding(request, profile, [name], UserSkill.Source.SUGGESTION):
            return {"dealt": True}
        new_row = board.add_row_for(name, _picked(profile))
        place = board.cell_of(name)
        return {"place": place, "focus": place, "new_row": new_row}
    if name := action.of("untick") or action.of("drop"):
        profile.remove(name)
        place = board.cell_of(name)
        return {"place": place, "dropped": True} if action.of("drop") else {"place": place, "focus": place}
    added = ""
    if name := action.of("add"):
        names, before = split_skills(name), profile.skills()
        try_adding(request, profile, names, UserSkill.Source.SEARCH)
        held_already = next((one for one in names if one in before), "")
        added = next((one for one in profile.skills() if one not in before), held_already)
    elif title := action.of("job_title"):
        board.title, board.skipped = title, []
        with suppress(InvalidRecords):  # too long once it is folded, and so no title
            profile.prefer({"titles": [*profile.preferences().titles, *split_typed(title)][-MAX_TITLES:]})
    elif title := action.of("drop_title"):
        profile.prefer({"titles": [kept for kept in profile.preferences().titles if kept != title]})
        return {"dropped": True}
    elif action.of("others"):
        board.skip_rest(_picked(profile))
    else:
        return {}
    board.refill(_picked(profile), first=added)
    return {"dealt": True, "focus": (0, 0)}


def _picked(profile: Profile) -> list[int]:
    return [pk for pk in profile.skills().values() if pk]


def _found(query: str) -> dict[str, Any]:
    if not query:
        return {}
    is_known = bool(vocabulary.current().find(query))
    found = {"q": query, "found": search_skills(query, MAX_RESULTS), "is_known": is_known}
    return found | {"several": names} if len(names := split_skills(query)) > 1 else found


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    """What the editor shows beneath its search box as the person types."""
    return render(request, "portal/skills/_found.html", _found(EditorForm(request.GET).of("q")))


@require_POST
@signed_in
def add_skill_gap(request: HttpRequest, user: User) -> HttpResponse:
    """Adds a skill that the home page offered."""
    name = EditorForm(request.POST).of("tap")
    if name and try_adding(request, UserProfile(user), [name], UserSkill.Source.SUGGESTION):
        messages.success(request, _("%(skill)s is now one of your skills.") % {"skill": name})
    return redirect("home")
