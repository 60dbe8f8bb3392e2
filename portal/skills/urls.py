from django.urls import path

from portal.skills import editor, preferences, resume

urlpatterns = [
    path("", editor.editor, name="onboarding"),
    path("search/", editor.search, name="skill-search"),
    path("door/", editor.add_skill_gap, name="open-door"),
    path("resume/", resume.resume, name="resume"),
    path("resume/confirm/", resume.confirm, name="resume-confirm"),
    path("work/", preferences.preferences, name="wishes"),
]
