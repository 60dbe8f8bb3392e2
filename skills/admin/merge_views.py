"""The pages that confirm a merge, and that list likely duplicates."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.admin.base import ModelAdmin
from skills import editing, vocabulary
from skills.admin.forms import ChosenSkills
from skills.duplicates import Duplicate, DuplicateKind, likely_duplicates
from skills.merging import merge_skills
from skills.models import DistinctPair, Skill
from skills.popularity import recent_counts, with_counts
from skills.search import search_skills

MAX_MERGED = 100
PAIRS_PER_PAGE = 50

_KINDS = {
    DuplicateKind.SYNONYM: gettext_lazy("Offered as one skill"),
    DuplicateKind.SPELLING: gettext_lazy("Another spelling"),
    DuplicateKind.WORDS: gettext_lazy("The same words"),
    DuplicateKind.TYPO: gettext_lazy("One letter apart"),
    DuplicateKind.ACRONYM: gettext_lazy("Its initials"),
}
_RETURN_PAGES = {
    "duplicates": "admin:skills_skill_duplicates",
    "queue": "admin:skills_pendingskill_changelist",
    "noise": "admin:skills_noiseskill_changelist",
}


def may_merge(request: HttpRequest) -> bool:
    """A merge changes one skill and deletes the others."""
    return request.user.has_perms(["skills.change_skill", "skills.delete_skill"])


def merge_url(skill_ids: Iterable[int], back: str = "") -> str:
    return reverse("admin:skills_skill_merge", query={"skill": list(skill_ids), "back": back})


def merge(admin: ModelAdmin, request: HttpRequest) -> HttpResponse:
    if not may_merge(request):
        raise PermissionDenied
    back = request.GET.get("back", "")
    back_url = reverse(_RETURN_PAGES.get(back, "admin:skills_skill_changelist"))
    chosen = ChosenSkills(request.GET)
    if len(request.GET.getlist("skill")) > MAX_MERGED or not chosen.is_valid():
        messages.error(request, _("Choose up to %(most)d skills that still exist.") % {"most": MAX_MERGED})
        return redirect(back_url)
    skills = list(with_counts(chosen.cleaned_data["skill"]))
    skills.sort(key=lambda skill: (skill.status != Skill.Status.ACTIVE, -skill.people - skill.jobs))
    ids = [skill.pk for skill in skills]
    kept = next((skill for skill in skills if str(skill.pk) == request.POST.get("keep")), None)
    if kept and len(skills) > 1:
        names = ", ".join(merge_skills(ids, into=kept.pk))
        done = _("Merged %(names)s into %(skill)s.") % {"names": names, "skill": kept}
        admin.log_change(request, kept, done)
        messages.success(request, done)
        return redirect(back_url)
    query = request.GET.get("q", skills[0].name if len(skills) == 1 else "")
    found = [entry for entry in search_skills(query) if entry.id not in ids]
    others = [(entry.name, merge_url([*ids, entry.id], back)) for entry in found]
    context = {"skills": skills, "query": query, "others": others, "back_url": back_url}
    return _page(admin, request, "merge", _("Merge skills"), **context)


def duplicates(admin: ModelAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_view_permission(request):
        raise PermissionDenied
    if request.method == "POST":
        return _keep_apart(admin, request)
    page = Paginator(_open_pairs(), PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    ids = [pk for pair in page for pk in (pair.common, pair.rare)]
    skills = with_counts(Skill.objects.all()).in_bulk(ids)
    rows = [
        ([skills[common], skills[rare]], _KINDS[kind], merge_url([common, rare], "duplicates"))
        for common, rare, kind in page
    ]
    allowed = {"may_merge": may_merge(request), "may_change": admin.has_change_permission(request)}
    return _page(admin, request, "duplicates", _("Likely duplicates"), page=page, rows=rows, **allowed)


def _open_pairs() -> list[Duplicate]:
    counts = recent_counts()
    skills = Skill.objects.active().order_by("pk").values_list("name", "pk")
    settled, vocab = DistinctPair.all_pairs(), vocabulary.current()
    pairs = likely_duplicates(sorted(skills, key=lambda skill: -counts[skill[1]]))
    undecided = [pair for pair in pairs if vocab.canonical(pair.common) != vocab.canonical(pair.rare)]
    joined = sorted(vocab.synonyms, key=lambda pk: (-counts[pk], pk))
    pairs = [Duplicate(vocab.synonyms[pk], pk, DuplicateKind.SYNONYM) for pk in joined] + undecided
    return [pair for pair in pairs if frozenset((pair.common, pair.rare)) not in settled]


def _keep_apart(admin: ModelAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_change_permission(request):
        raise PermissionDenied
    chosen = ChosenSkills(request.POST)
    if chosen.is_valid() and len(pair := chosen.cleaned_data["skill"].order_by("pk")) == 2:
        editing.keep_apart(*pair)
        messages.success(request, _("%(one)s and %(other)s stay apart.") % {"one": pair[0], "other": pair[1]})
    return redirect(request.get_full_path())


def _page(admin: ModelAdmin, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    frame = {"title": title, "opts": admin.opts}
    return admin.render_page(request, f"admin/skills/{name}.html", frame | context)
