import random
from datetime import date, timedelta

import pytest

from internet_search.core.dates import iso_as_written, iso_day, iso_moment


@pytest.mark.parametrize(
    "written",
    [
        *("2021-03-04", "20210304", "2021/3/4", "2021.03.04", "2021-03-04T23:30:00-08:00", "2021-03-04 08:00:00 UTC"),
        *("March 4, 2021", " MAR. 4th 2021 ", "Thursday, the 4th of March, 2021", "04-Mar-2021", "2021 Mar 4"),
        *("Thu, 04 Mar 21 08:00:00 GMT", "Thu Mar 04 08:00:00 CET 2021", "Published 4 March 2021 at 8:00 pm"),
        *("4. März 2021", "4 de março de 2021", "mardi 4 mars 2021", "4 марта 2021 г.", "04.03.2021", "4. 3. 2021"),
        *("2021年3月4日", "２０２１年３月４日", "2021년 3월 4일", 1614844800, "1614844800", "1614844800000"),
    ],
)
def test_one_day_in_many_forms(written):
    assert iso_day(written) == "2021-03-04"


@pytest.mark.parametrize(
    "written",
    [
        *("3/4/2021", "03-04-2021", "04.03.21", "March 2021", "2021", "2021-03", "4 jui 2021", "30 February 2021"),
        *("3 May 2021, updated 9 June 2022", "0001-01-01T00:00:00Z", "4 boats 2021", "", None, True, 0, 1e99, []),
    ],
)
def test_no_day_is_guessed(written):
    assert iso_day(written) is None


def test_a_day_in_figures_is_right_or_not_read():
    for offset in random.Random(0).sample(range(20_000), 300):
        day = date(1990, 1, 1) + timedelta(offset)
        expected = day.isoformat() if day.day > 12 or day.day == day.month else None
        assert iso_day(f"{day:%d/%m/%Y}") == iso_day(f"{day:%m/%d/%Y}") == expected


@pytest.mark.parametrize(
    ("written", "as_written", "moment"),
    [
        ("Mar 4, 2021", "2021-03-04", "2021-03-04T00:00:00+00:00"),
        ("2021-03-04T08:00:00.5", "2021-03-04T08:00:00", "2021-03-04T08:00:00+00:00"),
        ("Thu, 04 Mar 2021 08:00:00 EST", "2021-03-04T08:00:00-05:00", "2021-03-04T08:00:00-05:00"),
        ("4 Mar 2021 8:00 PM", "2021-03-04", "2021-03-04T00:00:00+00:00"),
    ],
)
def test_times_and_zones(written, as_written, moment):
    assert (iso_as_written(written), iso_moment(written)) == (as_written, moment)
