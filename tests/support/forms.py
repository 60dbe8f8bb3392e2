"""A page's form as a browser would send it."""

from lxml import html


def form_on(reply, action=None):
    """The values of the page's main form, or of the one whose action ends so, untouched."""
    forms = html.fromstring(reply.text).xpath("//form[@method='post'][not(contains(@action, 'logout'))]")
    [form] = [form for form in forms if action is None or (form.action or "").endswith(action)]
    values = {}
    for name, value in form.form_values():
        values.setdefault(name, []).append(value)
    return {name: sent[0] if len(sent) == 1 else sent for name, sent in values.items()}
