"""Tests that the manual hangs together, and that no snippet can escape being run."""
import re
import unittest

from snippets import ROOT, BadPage, snippets_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    return [link for link in re.findall(r"\]\(([^) ]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


class Pages(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link in links(page):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_files_that_are_named_exist(self):
        for page in PAGES:
            for path in re.findall(r"`((?:src|io|include|apps|tests|scripts)/[\w./-]*)[` ]", prose(page)):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())

    def test_the_readme_lists_every_page(self):
        self.assertEqual({f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} - set(links(PAGES[0])), set())


class Snippets(unittest.TestCase):
    def test_they_come_with_their_lines_and_notes(self):
        text = ("# A\n<!-- given: int a; -->\n```cpp 3d\nx\n```\n<!-- check: a -->\n\n"
                "```sh\nls\n```\n  ~~~ts\n  y\n  ~~~\n")
        found = snippets_of("p", text)
        self.assertEqual([(one.place, one.language, one.dimensions, one.lines, one.given, one.check) for one in found],
                         [("p:4", "cpp", 3, ["x"], "int a;", "a"), ("p:12", "ts", 2, ["  y"], "", "")])

    def test_what_would_not_be_run_is_refused(self):
        blocks = [f"```{label}\nx\n```" for label in ("", "c++", "js", "typescript", "cpp skip", "ts starter")]
        for text in [*blocks, "```cpp\nx", "> ```cpp\n> x\n> ```", "<!-- check: a -->", "<!-- given: a -->\nText",
                     "```sh\nx\n```\n<!-- check: a -->"]:
            with self.subTest(text), self.assertRaisesRegex(BadPage, r"^p:\d+: "):
                snippets_of("p", text)


unittest.main()
