from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from portal.templatetags.job_facts import address

IDS = st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("/?#%&+ :@~'"), min_size=1, max_size=30)


@given(IDS, st.sampled_from(["job", "job-save", "job-undismiss"]))
def test_a_cards_address_is_the_one_that_django_gives(ref, route):
    assert address(ref, route) == reverse(route, args=[ref])
