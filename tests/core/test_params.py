import pytest
from django.http import QueryDict
from rest_framework.exceptions import ParseError

from recommender.api.search import JobSearchParams


def test_blank_and_absent_parameters_take_their_defaults():
    params = JobSearchParams.read(QueryDict("limit=&location=+Leeds&location=&salary_min=1e3"))

    defaults = {"q": "", "limit": 20, "offset": 0, "category": [], "sort": None, "log": True}
    assert params.items() >= (defaults | {"location": ["Leeds"], "salary_min": 1000}).items()


@pytest.mark.parametrize(
    ("query", "detail"),
    [
        ("limit=101", "limit must be a whole number from 1 to 100, not '101'."),
        ("q=a&q=b", "q may be given once at most."),
        ("category=a&" * 501, "category may be given 500 times at most."),
        ("category=a&category=" + "b" * 201, "category has 201 characters, and the limit is 200."),
    ],
    ids=["range", "repeat", "too many repeats", "one bad repeat"],
)
def test_a_bad_parameter_is_refused_by_name(query, detail):
    with pytest.raises(ParseError) as refused:
        JobSearchParams.read(QueryDict(query))

    assert refused.value.detail == detail
