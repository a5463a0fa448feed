"""Pages of extreme shape. Each is made at a scale from 1 to 10."""

_SENTENCE = "The tide came in over the flats, and the boats that had lain there all day began to lift. "

PAGES = {
    "10,000 nested": lambda scale: "<div>word " * 1000 * scale,
    "5 MB of paragraphs": lambda scale: "".join(f"<p>{n} {_SENTENCE}</p>" for n in range(5000 * scale)),
    "200,000 cells": lambda scale: "<table>" + ("<tr>" + "<td>12.5</td>" * 10 + "</tr>") * 2000 * scale,
    "100,000 links": lambda scale: "<ul>" + "".join(f"<li><a href=p{n}>Page {n}</a>" for n in range(10_000 * scale)),
    "5 MB of code": lambda scale: "<pre>" + f"<span>    say</span>({_SENTENCE})\n" * 4400 * scale,
}
