from tps_galaxy.reports.pages import open_report


def test_a_long_note_stays_on_the_page(tmp_path):
    note = "Sites are split between folds, so these figures flatter what a new site would get. " * 3
    with open_report(tmp_path / "r.pdf", note) as report, report.page("Title", "Caption") as figure:
        (footer,) = (text for text in figure.texts if "Caption" in text.get_text())
        assert footer.get_window_extent().x1 < figure.bbox.x1
        assert " ".join(footer.get_text().split()).endswith(note.strip())
