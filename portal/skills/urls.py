from django.urls import path

from portal.skills import editor, resume, wishes

urlpatterns = [
    path("", editor.editor, name="onboarding"),
    path("search/", editor.search, name="skill-search"),
    path("door/", editor.open_door, name="open-door"),
    path("resume/", resume.resume, name="resume"),
    path("resume/confirm/", resume.confirm, name="resume-confirm"),
    path("work/", wishes.wishes, name="wishes"),
]
