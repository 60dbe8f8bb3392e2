"""Reading a project: its page, its file and its star."""

from typing import Any

from allauth.account.adapter import get_adapter
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from core.records import fields
from portal.interest import is_a_person
from portal.projects.cards import similar_cards
from portal.visitors import is_partial, to_sign_in
from projects.circuit_features import bit_widths
from projects.circuits import read_circuit
from projects.engagement import count_view, set_star
from projects.models import Project, ProjectQuerySet, StoredCircuit
from projects.parts import counted_parts
from projects.schematic import MAX_PARTS, schematic
from recommender.serving.projects import similar_projects

SIMILAR_COUNT = 8


def project_or_404(among: ProjectQuerySet, ref: str) -> Project:
    try:
        return get_object_or_404(among, ref=fields.identifier(ref))
    except fields.Invalid:
        raise Http404 from None


@require_safe
def project_page(request: HttpRequest, ref: str) -> HttpResponse:
    readable = Project.objects.readable_by(request.user).with_is_public()
    project = project_or_404(readable.select_related("circuit"), ref)
    is_own = project.owner_id is not None and project.owner_id == request.user.pk
    has_opted_out = isinstance(request.user, User) and not request.user.personalise
    if not is_own and not has_opted_out and is_a_person(request):
        project.views += count_view(project=project, visitor=_visitor(request))
    context = {
        "project": project,
        "is_own": is_own,
        "starred": request.user.is_authenticated and project.starred.filter(user=request.user).exists(),
        "parent": Project.objects.public().filter(ref=project.forked_from).first() if project.forked_from else None,
        "original": None if project.listed else Project.objects.listable().filter(design=project.design).first(),
        "cards": similar_cards(similar_projects(ref, limit=SIMILAR_COUNT), backfill=True),
    }
    if (stored := getattr(project, "circuit", None)) and stored.parts:
        context |= _circuit_context(stored, request.GET.get("sheet", ""))
    return render(request, "portal/projects/project.html", context)


def _visitor(request: HttpRequest) -> str:
    if request.user.is_authenticated:
        return f"user {request.user.pk}"
    return f"{get_adapter().get_client_ip(request)} {request.headers.get('User-Agent', '')}"


def _circuit_context(stored: StoredCircuit, requested: str) -> dict[str, Any]:
    circuit = read_circuit(stored.source)
    sheets = {str(number): sheet for number, sheet in enumerate(circuit.sheets, 1) if sheet.parts}
    number = requested if requested in sheets else next(iter(sheets))
    return {
        "sheets": sheets,
        "sheet_number": number,
        "sheet": sheets[number],
        "schematic": mark_safe(schematic(sheets[number], {sheet.id: sheet.name for sheet in circuit.sheets})),
        "is_cut": len(sheets[number].parts) > MAX_PARTS,
        "parts": counted_parts(stored.parts),
        "widths": bit_widths(circuit),
    }


@require_safe
def download(request: HttpRequest, ref: str) -> HttpResponse:
    project = project_or_404(Project.objects.readable_by(request.user).filter(circuit__isnull=False), ref)
    disposition = content_disposition_header(True, f"{slugify(project.name, allow_unicode=True) or 'circuit'}.cv")
    return HttpResponse(project.circuit.source, "application/json", headers={"Content-Disposition": disposition})


@require_POST
def star(request: HttpRequest, ref: str) -> HttpResponse:
    if not isinstance(request.user, User):
        return to_sign_in(request, reverse("project", args=[ref]))
    project = project_or_404(Project.objects.readable_by(request.user), ref)
    starred = request.POST.get("starred") == "yes"
    set_star(user=request.user, project=project, starred=starred)
    if not is_partial(request):
        return redirect("project", ref)
    return render(request, "portal/projects/_star.html", {"project": project, "starred": starred})
