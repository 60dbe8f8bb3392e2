"""A page's form as a browser would send it."""

from lxml import html


def form_on(reply):
    """The values of an admin page's form, untouched."""
    [form] = html.fromstring(reply.text).xpath("//form[contains(@id, '_form')][@method='post']")
    return dict(form.form_values())
