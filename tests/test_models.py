"""Responses go into other libraries as they are."""

import csv
import io

import pandas as pd
import pytest

from tests.standins.web import plain


def test_a_csv_writer_takes_results_and_pages(web, site):
    for rows in (web.search("tea").results, web.fetch_pages([site.serve("/", plain("words"))])):
        table = io.StringIO()
        writer = csv.DictWriter(table, fieldnames=rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
        assert [row["url"] for row in csv.DictReader(table.getvalue().splitlines())] == [row.url for row in rows]
    with pytest.raises(ValueError, match="fields not in fieldnames"):
        csv.DictWriter(table, fieldnames=["url"]).writerow(rows[0])


@pytest.mark.parametrize("make_frame", [pd.DataFrame, pd.DataFrame.from_records])
def test_a_data_frame_has_a_column_for_each_key(make_frame, web):
    results = web.search("tea").results
    assert make_frame(results)[results[0].keys()].to_dict("records") == [result.to_dict() for result in results]


def test_the_keys_are_still_a_list(web):
    result = web.search("tea").results[0]
    keys = result.keys()
    assert keys[:3] == ["rank", "title", "url"]
    assert isinstance(keys, list)
    assert keys + ["more"] == [*result, "more"]  # noqa: RUF005
    assert dict(result.items()) == dict(zip(keys, result.values(), strict=True)) == {**result} == result.to_dict()
