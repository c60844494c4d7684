import numpy as np
import pandas as pd
import pytest

from tests.io.table_files import refusal, text_file, workbook_file
from tps_galaxy.genotypes.sites import site_groups
from tps_galaxy.io.tables.samples.read import read_sample_tables, read_samples, write_samples

# Made-up rows under titles that start as the AADR's do.
ANNO_TITLES = {
    "old": "Index|Version ID|Master ID|Method for Determining Date (x)|Date mean in BP [x]|"
    "Date standard deviation in BP [x]|Full Date: x|GroupID|Locality|Country|Lat.|Long.|"
    "Family ID and position within family|s.e.|s.e.|ASSESSMENT (x)",
    "new": 'Persistent Genetic ID|Genetic ID (suffixes: ".DG" x|Individual ID|Method for Determining Date; x|'
    "Date mean in BP in years before 1950 CE [OxCal x]|Date standard deviation in BP [x]|Full Date x|"
    "Group ID|Locality|Political Entity|Latitude|Longitude|"
    "Family relations|ASSESSMENT WARNINGS: x|s.e.|ASSESSMENT",
}
ANNO_ROWS = """
1|X1.SG|X1|Direct: IntCal20|4400|60|2624-2350 calBCE|B|"Old Mill|Spain|41.5|-2|Mill Family A|1|2|PASS|
2|Y7_v2|X1|Context|4200|144|2500-2000 BCE|B|..|Spain|..|..|n/a (no relatives detected)|1|2|QUESTIONABLE|
3|X2|X2|Known|2430|0|480 BCE|G|Bay|Italy|38|13|Mill Family A (2 members)|1|2|QUESTIONABLE_CRITICAL (x)|
4|X3.DG|X3|Modern|0|0|present|Ignore_Han|..|China|..|..|n/a (no relatives detected)|1|2|PASS (nearly a FAIL)|
5|Chimp.REF|Chimp|Modern|0|0|present|Chimp.REF|..|..|..|..|..|1|2|PASS|
"""
JANNO = """\
Poseidon_ID|Group_Name|Alternative_IDs|Relation_To|Relation_Degree|Location|Site|Date_Type|\
Date_C14_Uncal_BP|Date_C14_Uncal_BP_Err|Date_BC_AD_Start|Date_BC_AD_Median|Date_BC_AD_Stop
A|Celt;Iron|Grave 1|B;D|second;unrelated|Kreis|Hill|C14|2450|30|-700|-580|-500
B|Celt|n/a|n/a|n/a|Valley|n/a|contextual|n/a|n/a|-100|n/a|50
C|Celt|Grave 1|n/a|n/a|n/a|Ford|C14|2450|30|n/a|n/a|n/a
D|French|n/a|n/a|n/a|n/a|n/a|modern|n/a|n/a|2000|2000|2000
E|Celt|C|n/a|n/a|n/a|n/a|n/a|n/a|n/a|n/a|n/a|n/a
"""


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level("INFO")
    return lambda content, **columns: read_samples(text_file(tmp_path, content), columns=columns)


def values(samples, *names):
    return samples.table[list(names)].astype(object).fillna("").values.tolist()


@pytest.mark.parametrize("titles", ANNO_TITLES.values(), ids=ANNO_TITLES)
def test_an_anno_of_any_release(read, caplog, titles):
    samples = read(titles + ANNO_ROWS)
    assert values(samples, "id", "date_bp", "date_sd", "dating_method", "site", "country", "lat") == [
        ["X1.SG", 4400, 60, "direct", '"Old Mill', "Spain", 41.5],
        ["Y7_v2", 4200, 144, "context", "", "Spain", ""],
        ["X2", 2430, 0, "context", "Bay", "Italy", 38],
        ["X3.DG", 0, 0, "modern", "", "China", ""],
        ["Chimp.REF", 0, 0, "modern", "", "", ""],
    ]
    assert values(samples, "person", "family", "excluded") == [
        ["X1", "Mill Family A", ""],
        ["X1", "", ""],
        ["X2", "Mill Family A", "failed quality control"],
        ["X3", "", "group marked Ignore"],
        ["Chimp", "", "reference genome"],
    ]
    assert samples.soundly_dated.tolist() == [True, True, False, False, False]
    assert "date_bp='Date mean in BP" in caplog.text


def test_a_janno(read):
    assert values(
        read(JANNO), "date_bp", "date_sd", "dating_method", "site", "population", "family", "person"
    ) == [
        [2530, 50, "direct", "Hill", "Celt", "Family of A", ""],
        [1975, 43.3, "context", "Valley", "Celt", "Family of A", ""],
        [pytest.approx(2515, abs=30), pytest.approx(105, abs=20), "direct", "Ford", "Celt", "", "C"],
        [0, 0, "modern", "", "French", "", ""],
        ["", "", "", "", "Celt", "", "C"],
    ]


def test_the_authors_spreadsheet(tmp_path):
    rows = [
        ["ID", "Country", "DateBP", "DeltaT95CI", "Dataset"],
        ["A", "Iran", 2017, 93, "Radiocarbon dating"],
        ["B", "Iran", 1700, 150, "Other dating"],
        ["C", "Iran", "-", "-", "Uncertain"],
    ]
    samples = read_samples(workbook_file(tmp_path, data=rows))
    expected = [[2017, 46.5, "direct"], [1700, 75, "context"], ["", "", "uncertain"]]
    assert values(samples, "date_bp", "date_sd", "dating_method") == expected


@pytest.mark.parametrize(
    ("content", "date", "sd"),
    [
        ("id|Date\nA|2500-2000 BCE", 4200, 144.3),
        ("id|Date\nA|433-639 calCE (1521±38 BP, UBA-1)", 1414, 51.5),
        ("id|Date|Dating method\nA|2500-2000 BCE|radiocarbon", 4200, 125),
        ("id|Date\nA|100 BCE - 50 CE", 1975, 43.3),
        ("id|Date\nA|4,500 cal BP", 4500, ""),
        ("id|Date\nA|present", 0, 0),
        ("id|Age (cal BP)|Error\nA|4500|±30", 4500, 30),
        ("id|cal BP|+/-\nA|4500|30", 4500, 30),
        ("id|date_bp|date_sd\nA|4500|57.735", 4500, 57.735),
        ("id|date_bp|date_sd\nA|38,033|1,047", 38033, 1047),
        ("id;date_bp;date_sd;lat;lon\nA;4500;46,125;48,125;9,125", 4500, 46.125),
        ("id|Date\nA|1851-1900 CE", 74, 14.1),
        ("id|Year BCE\nA|2500", 4450, ""),
        ("id|From (cal BC)|To (cal BC)\nA|2500|2300", 4350, 50),
        ("id|Min BP|Max BP\nA|4000|4600", 4300, 173.2),
        ("id|Age|Period\nA|35|2500-2000 BCE", 4200, 144.3),
        ("id|14C date\nA|2600-2400 calBCE (3990±40 BP)", 4450, 50),
        ("id|Age BP|Error|Calibrated date\nA|3990|40|2600-2400 BCE", 4450, 50),
        ("id|Date BP|Error|Date cal BP\nA|3990|40|4450", 4450, ""),
        ("id|14C age BP|Error|cal BP\nA|3990|40|4450", 4450, ""),
        ("Sample|Age (BP)|Calibrated date (2σ)\nA|4120|2870-2570 cal BC", 4670, 75),
        ("Sample|Date BP|95.4% CI calibrated radiocarbon age\nA|4120|2870-2570 calBCE", 4670, 75),
        ("Sample|Age in BP|Chronology\nA|4120|2870-2570 cal BC", 4670, 75),
        ("id|Date BP|SD|95% CI\nA|4120|30|2870-2570 BCE", 4670, 86.6),
        ("id|Date BP|2 sigma\nA|4120|2870–2570 cal BC", 4670, 75),
        ("id|Date BP|Fragments\nA|4120|35-70 bp", 4120, ""),
        ("id|Date BP\nA|4120 cal BP", 4120, ""),
        ("id|Date\nA|4670 ± 30 BP (cal)", 4670, 30),
        ("id|Date\nA|4120 (30) BP", 4666, 87.2),
        ("id|Date BP|SD|Period\nA|4300|60|Bronze Age (2500-800 BC)", 4300, 60),
        ("id|cal BC (68%)|cal BC (95%)\nA|2800-2700|2870-2570", 4670, 75),
        ("id|Date BP|Date BC\nA|4120|2870-2570", 4670, 86.6),
        ("id|Age BP|OxCal range BC\nA|4120|2870-2570", 4670, 75),
        ("id|cal BC upper|cal BC lower\nA|2570|2870", 4670, 75),
        ("id|cal BC|\n|68.2%|95.4%\nA|2800-2700|2870-2570", 4670, 75),
        ("id|Date BP|Err\nA|4500|0.003", 4500, ""),
        ("id|Date BP|Error (2σ)\nA|4500|80", 4500, 40),
        ("id|Date BP|Sex|Sex\nKI-12|4500|F|M", 4500, ""),
        ("id|Date start|Date end\nA|2500 BC|2000 BC", 4200, 144.3),
        ("id|Date (cal BC)|\nA|2870|2570", 4670, 75),
        ("id|cal BP|\nA|4520|4820", 4670, 75),
        ("Sample|Site|Date|\n||cal BC|cal BP\nA|X|2870-2570|4820-4520", 4670, 75),
        ("|Radiocarbon||cal BC|\nSample|BP|SD|from|to\nA|4120|30|2870|2570", 4670, 75),
        ("Sample|Date BP|Contamination|Err\nA|4500|0.01|0.003", 4500, ""),
        ("Sample|SE|Error|Date BP\nA|1|0.003|4500", 4500, ""),
        ("Sample|Date BP|Site|Error\nA|4500|Ulm|40", 4500, 40),
        ("id|date_bp|c14_age|c14_sd\nA|4200|4120|30", 4200, ""),
        ("id|BP|SD|Lab code|Dating method\nA|4000|200||context\nB|4120|30|Poz-1234|", 4000, 200),
        ("id|date_bp|Date\nA||2500-2000 BCE", 4200, 144.3),
        ("id|ageRaw\nA|1000-1100 CE\nB|NA\nC|NA", "", ""),
        ("id|date_bp|Date|Lab code\nA|4500|2020-03-01|OxA-1", 4500, ""),
        ("id|Age\nA|35", "", ""),
        ("id\nA", "", ""),
    ],
)
def test_dates_come_from_the_calendar_columns(read, content, date, sd):
    assert values(read(content), "date_bp", "date_sd")[0] == [date, sd]


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("id|Date BP|Error|Dating method\nA|3630|35|radiocarbon", {}, "say which with --column c14_age="),
        ("id|Date BP|Notes\nA|4120|uncalibrated", {}, "may hold radiocarbon ages"),
        ("id|Age BP|SD|δ13C\nA|4120|30|-19", {}, "may hold radiocarbon ages"),
        ("id|Date BP|cal BC\nA|4120|", {}, "may hold radiocarbon ages"),
        ("id|Date BP|From|To\nA|4120|-2870|-2570", {}, "may hold radiocarbon ages"),
        ("id|Date BP|Result\nA|4120|about 2700 cal BC", {}, "may hold radiocarbon ages"),
        ("id|Date BP|Error|95.4%\nA|4120|30|2870-2570", {}, "may hold radiocarbon ages"),
        ("id|Date (BC)|\nA|400|50", {}, "column 3 needs a title"),
        ("id|Age BP|Lab ID\nA|4500|I1234", {}, "may hold radiocarbon ages"),
        (JANNO, {"date_bp": "Date_C14_Uncal_BP"}, "holds radiocarbon ages"),
        ("id|Date\nA|4500", {}, "row 2, column 'Date': '4500' has no unit"),
        ("id|lat|lon\nA|105|20", {}, "row 2, column 'lat': '105' is impossible"),
        ("id|lat|lon\nA|45|200", {}, "is impossible"),
        ("id|site\nA|Ulm", {"lat": "North"}, "there is no column 'North'; it has 'id', 'site'"),
        ("id|Age 1|Age 2\nA|1|2", {"date_bp": "Age"}, "fits columns 2, 3"),
    ],
)
def test_what_cannot_be_told_is_refused(tmp_path, content, columns, cause):
    assert cause in refusal(read_samples, text_file(tmp_path, content), columns=columns)


def test_a_date_outside_its_own_range_is_uncertain(read, caplog):
    samples = read(JANNO.replace("-700|-580|-500", "-700|-1580|-500"))
    assert values(samples, "date_bp", "dating_method")[0] == [3530, "uncertain"]
    assert "uncertain, as the range is reversed or leaves out the date: 1 row ('A')" in caplog.text


def test_unknown_methods_are_not_learned_from(read, caplog):
    samples = read("id|date_bp|dating_method\nA|900|Direct.\nB|900|other\nC|900|guess\nD|900|\nE||modern\n")
    assert samples.text("dating_method").tolist() == ["direct", "context", "uncertain", "", "modern"]
    assert samples.soundly_dated.tolist() == [True, True, False, True, True]
    assert samples.directly_dated.tolist() == [True, False, False, True, False]
    assert "not direct, context or modern: 1 row ('C')" in caplog.text


def test_a_column_titled_method_counts_if_it_names_ways_of_dating(read):
    assert read("id|date_bp|Method\nA|900|context\nB|900|AMS").text("dating_method").tolist() == [
        "context",
        "direct",
    ]
    assert read("id|date_bp|Method\nA|900|shotgun\nB|900|1240k").directly_dated.all()


def test_without_methods_all_dates_count_alike(read, caplog):
    assert read("id|date_bp\nA|900\nB|0\nC|\n").directly_dated.tolist() == [True, False, False]
    assert "no dating method is stated" in caplog.text


def test_places(read, caplog):
    samples = read("id|lat|lon\nA|0|0\nB|48|\nC|0|9\nD|33°30′S|W 70.25\nE|48° 7' 30\" N|9,125°E\n")
    assert values(samples, "lat", "lon") == [["", ""], ["", ""], [0, 9], [-33.5, -70.25], [48.125, 9.125]]
    assert "lacks one coordinate is not used: 2 rows" in caplog.text


def test_columns_are_chosen_by_title_start_or_number(read):
    content = "Finds\nGrave|date_bp|Year of burial|Where\nA|1|2500|Ulm\n"
    samples = read(content, id="grave", date_bce="Year", site="4")
    assert values(samples, "id", "date_bp", "site", "date_bp (column 2)") == [["A", 4450, "Ulm", "1"]]
    assert np.isnan(read("id|Date\nA|2020-03-01", date="").numbers("date_bp")).all()


def test_the_option_reaches_the_reader(tps, tmp_path):
    path = text_file(tmp_path, "Grave;Year\nA;2500\n")
    command = ("prepare", "--samples", path, "--out", tmp_path / "out", "--column", "id=Grave", "--column")
    assert "date_bce='Year'" in tps(*command, "date_bce=Year")
    assert read_samples(tmp_path / "out.samples.tsv").numbers("date_bp").tolist() == [4450]
    assert "choose from id, date_bp" in tps.fails(*command, "year=Year")
    assert "is not NAME=TITLE" in tps.fails(*command, "Year")


def test_one_person_is_never_in_two_sites(read):
    ids = ["I1", "I1.SG", "I1_published.DG", "I1_d.AG.BY", "I10", "I1_2"]
    assert site_groups(read("\n".join(["id", *ids]))).tolist() == [0, 0, 0, 0, 1, 2]


def test_relatives_named_in_prose_are_one_family(read):
    samples = read("id|Family relations\nX1.SG|1st degree (X2)\nX2.AG|..\nX3|1st degree (X9)\n2|2 members\n")
    assert samples.text("family").tolist() == ["Family of X1", "Family of X1", "", ""]


def test_placeholders_link_nothing_but_spellings_do(read):
    samples = read("id|site|family\nA|unknown|0\nB|unknown|0\nC|Ulm|none\nD|ULM.|none\nE|Ulm|\n")
    assert values(samples, "site", "family") == [["", ""], ["", ""], ["Ulm", ""], ["Ulm", ""], ["Ulm", ""]]


def test_a_table_has_the_last_word_on_exclusion(read):
    samples = read("id|excluded\nChimp.REF|\nB|no\nC|mixed bones\n")
    assert samples.text("excluded").tolist() == ["", "", "mixed bones"]


@pytest.mark.parametrize(
    "content",
    [
        ANNO_TITLES["old"] + ANNO_ROWS,
        ANNO_TITLES["new"] + ANNO_ROWS,
        JANNO,
        "id|=x|Site|site|\n=A|-1e-5|U|U|5",
    ],
    ids=["old anno", "new anno", "janno", "odd titles"],
)
def test_a_written_table_reads_back_the_same(read, tmp_path, content):
    samples = read(content)
    write_samples(samples, tmp_path / "written")
    pd.testing.assert_frame_equal(read_samples(tmp_path / "written").table, samples.table)


def test_simulated_samples_read_back_the_same(transect, tmp_path):
    write_samples(transect.samples, tmp_path / "written")
    expected = transect.samples.table.assign(date_source="stated")
    pd.testing.assert_frame_equal(read_samples(tmp_path / "written").table, expected)


def test_columns_chosen_by_number_do_not_make_a_row_of_data_the_header(tmp_path):
    (tmp_path / "graves.csv").write_text("Skeleton,North,East\nforager,54.308,14.451\nfarmer,48.1,9.2\n")
    samples = read_samples(tmp_path / "graves.csv", columns={"id": "1", "lat": "2", "lon": "3"})
    assert values(samples, "id", "lat", "lon") == [["forager", 54.308, 14.451], ["farmer", 48.1, 9.2]]


def test_column_numbers_count_empty_columns(read, tmp_path):
    chosen = {"id": "2", "date_bp": "4"}
    text = read("|Grave||Estimate|Margin\n|A||4500|120\n", **chosen)
    rows = [[None, "Grave", None, "Estimate", "Margin"], [None, "A", None, 4500, 120]]
    for samples in (text, read_samples(workbook_file(tmp_path, data=rows), columns=chosen)):
        assert values(samples, "id", "date_bp") == [["A", 4500]]


def test_titles_merged_over_two_rows_and_columns(tmp_path):
    rows = [
        ["Sample ID", "Conventional 14C age", None, "Calibrated BC (95.4%)", None],
        [None, "BP", "SD", "from", "to"],
        ["A", 4120, 30, 2870, 2570],
    ]
    samples = read_samples(workbook_file(tmp_path, data=rows, merge="A1:A2"))
    assert values(samples, "id", "date_bp", "date_source", "c14_age", "c14_sd") == [
        ["A", 4670, "range", 4120, 30]
    ]


def test_odd_cells_cost_only_their_rows_and_are_all_named(read, caplog):
    odd = {"B": "Bronze Age", "C": "4500 CE", "D": ">2000 BC", "E": "4500"}
    rows = "".join(f"{name}|{cell}||50|10\n" for name, cell in odd.items())
    samples = read(f"id|Date|Date SD|lat|lon\nA|900 BP|-30|near Ulm|9\n{rows}F|900 BP|20|9°E|48°N\n")
    assert values(samples, "date_bp", "date_sd", "lat") == [[900, "", ""], *[["", "", 50]] * 4, [900, 20, ""]]
    assert "8 cells are not used" in caplog.text
    for line, (name, cell) in enumerate(odd.items(), start=3):
        assert f"{name}, row {line}, column 'Date': {cell!r}" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        JANNO.replace("-700|-580|-500", "-500|-580|-700"),
        JANNO.replace("-700|-580|-500", "-500|n/a|-700"),
        "id|Date\nA|2000-2500 BCE",
        JANNO.replace("-700|-580|-500", "-480|-590|-480"),
        "id;date_bp;date_sd\nA;4500;46,125",
        ANNO_TITLES["new"] + ANNO_ROWS.replace("|4400|", "|3990|"),
    ],
    ids=["bounds", "bounds alone", "a cell", "one year", "an error", "an anno's mean"],
)
def test_a_row_that_contradicts_itself_is_not_learned_from(read, content):
    samples = read(content)
    assert (samples.text("dating_method") == "uncertain").tolist() == [True] + [False] * (len(samples) - 1)


@pytest.mark.parametrize(
    ("text", "method"),
    [
        *(
            (text, "context")
            for text in ("C14 (indirect)", "AMS on associated charcoal", "radiocarbon on a sheep")
        ),
        *((text, "context") for text in ("AMS (sibling)", "14C, same grave")),
        *((text, "direct") for text in ("AMS on human bone", "14C", "Direct: as SC1 in the same layer")),
    ],
)
def test_a_radiocarbon_date_of_something_else_is_a_context(read, text, method):
    assert read(f"id|Date BP|Dating method\nA|4500|{text}").text("dating_method")[0] == method


def test_a_row_means_the_same_alone(read):
    header, *rows = [
        "id|date_bp|dating_method|c14_age|c14_sd",
        "A|4500|||",
        "B|3000|context||",
        "C|0|||",
        "D|||4120|30",
    ]
    whole = read("\n".join([header, *rows]))
    for at, row in enumerate(rows):
        alone = read(f"{header}\n{row}")
        assert values(alone, *alone.table) == values(whole.take([at]), *alone.table)
        assert alone.directly_dated[0] == whole.directly_dated[at]


def test_our_own_estimates_are_not_dates(read):
    samples = read(
        "Poseidon_ID|Date_Type|Date_BC_AD_Start|Date_BC_AD_Median|Date_BC_AD_Stop|Date_Note\n"
        "A|contextual|-900|-500|-100|Estimated by tps-galaxy 0.2.0\nB|contextual|-900|-500|-100|Phase 2\n"
    )
    assert values(samples, "date_bp", "date_min_bp", "dating_method") == [
        ["", "", ""],
        [2450, 2050, "context"],
    ]


@pytest.mark.parametrize(
    "cell", ["48.5, -9.25", "48.5,-9.25", "48,5; -9,25", "48.5 -9.25", "48°30′ N 9°15′ W"]
)
def test_one_column_of_coordinates(read, cell):
    assert values(read(f"id|Coordinates\nA|{cell}\nB|n/a"), "lat", "lon") == [[48.5, -9.25], ["", ""]]


@pytest.mark.parametrize("cell", ["-9.25, 48.5", "9°15′ W 48°30′ N"])
def test_a_title_may_put_the_longitude_first(read, cell):
    assert values(read(f"id|Lon/Lat\nA|{cell}"), "lat", "lon") == [[48.5, -9.25]]


def test_a_lone_coordinate_with_a_decimal_comma_is_no_pair(read):
    assert values(read("id|Coordinates\nA|48,1"), "lat", "lon") == [["", ""]]


def test_x_and_y_are_places_only_on_request(read, caplog):
    assert values(read("id|X|Y\nA|9|48"), "lat", "lon") == [["", ""]]
    assert "--column lon=X --column lat=Y" in caplog.text
    assert values(read("id|X|Y\nA|9|48", lon="X", lat="Y"), "lat", "lon") == [[48, 9]]


def test_a_row_without_an_id_is_left_out_and_named(read, caplog):
    assert values(read("id|date_bp\nA|4500\n|3000\nB|200"), "id", "date_bp") == [["A", 4500], ["B", 200]]
    assert "left out 1 row without an ID: '3'" in caplog.text


def test_a_long_title_that_is_like_a_name_passes_through(read):
    assert read(f"id|date_source{'-' * 300}\nA|x").table.iloc[0, -1] == "x"


def test_a_main_id_joins_a_person(read):
    assert read("Poseidon_ID|Main_ID\nX1_MNT|X1\nX1_ss_MNT|X1").text("person").tolist() == ["X1", "X1"]


def test_the_aadr_s_columns_in_a_janno(read):
    samples = read(
        "Poseidon_ID|Country|Relation_To|AADR_Locality|AADR_Political_Entity|AADR_Family_Relations|AADR_Data_Source\n"
        "X1.AG|n/a|n/a|Mill|Hungary|1.0d daughter-mother:X1:X2, 2.5d:X1:X3, 2.0d:X2:X3|1240k\n"
        "X2.SG|n/a|n/a|Mill|Hungary|1.0d daughter-mother:X1:X2|Shotgun.diploid\n"
        "X3.TW|n/a|n/a|Mill|Hungary|Mill (X3 and X2 are cousins)|Twist1.4M,1240k\n"
    )
    assert values(samples, "site", "country", "family") == [["Mill", "Hungary", "Family of X1"]] * 3
    assert values(samples, "relatives", "assay") == [
        ["X2.SG:first;X3.TW:", "1240k"],
        ["X1.AG:first", "shotgun"],
        ["X2.SG:", "1240k+twist"],
    ]


def test_relatives_in_lists(read):
    assert read(JANNO).text("relatives").tolist() == ["B:second", "", "", "", ""]
    samples = read("id|relatives\nA|B: First; Z:second\nB|A\nC|\n")
    assert values(samples, "relatives", "family") == [
        ["B:first;Z:second", "Family of A"],
        ["A:", "Family of A"],
        ["", ""],
    ]


@pytest.mark.parametrize(
    ("titles", "cells", "reason"),
    [
        ("ASSESSMENT", "CRITICAL", "failed quality control"),
        ("Note", "QUESTIONABLE Critical (low coverage)", "failed quality control"),
        ("ASSESSMENT", "QUESTIONABLE", ""),
        ("Group_Name", "Italy_BA_contam", "stated contamination"),
        ("Contamination", "0.1", "stated contamination of 10% or more"),
        ("Contamination", "12%", "stated contamination of 12% or more"),
        ("Contamination (%)", "0.8", ""),
        ("Contamination", "[0.2,0.3]", "stated contamination of 20% or more"),
        ("Contamination", "<0.1", ""),
        ("Contamination|Contamination_Err", "0.01;0.2|n/a;0.02", "stated contamination of 18% or more"),
        ("Contamination|Contamination_Err", "0.5|0.5", ""),
        (
            "Contamination|Contamination_Meas|Genetic_Sex",
            "0.3|ANGSD|M",
            "stated contamination of 30% or more",
        ),
        ("Contamination|Contamination_Meas|Genetic_Sex", "0.3|ANGSD|F", ""),
        ("Contamination|Contamination_Meas", "0.99|ContamMix", ""),
        ("Contamination|Contamination_Meas", "0.01;0.2|ANGSD;Schmutzi", ""),
        ("Contamination|Contamination_Meas", "n/a;0.2|ANGSD;Schmutzi", "stated contamination of 20% or more"),
        ("Contamination", "0.65 (0.11 - 10.23)", ""),
        ("Contamination estimate (X)|Sex", "0.2|M", "stated contamination of 20% or more"),
        ("Contamination estimate (X)|Sex", "0.2|F", ""),
        ("QC", "Contaminated", "failed quality control"),
        ("Contamination", "high", "stated contamination"),
        ("Contamination|unreliable", "0.3|no", ""),
    ],
)
def test_a_failed_or_contaminated_genome_is_unreliable(read, titles, cells, reason):
    samples = read(f"Poseidon_ID|date_bp|{titles}\nA|900|{cells}")
    assert (samples.text("unreliable")[0], samples.soundly_dated[0]) == (reason, not reason)


def test_several_tables_are_stacked(tmp_path, caplog):
    caplog.set_level("INFO")
    (tmp_path / "own.csv").write_text("Grave;Date;Depth\nG1;2500-2000 BCE;80\nA;100 BC;90\n")
    samples = read_sample_tables([text_file(tmp_path, JANNO), tmp_path / "own.csv"], columns={"id": "Grave"})
    assert values(samples.take([0, 5]), "id", "date_bp", "Depth") == [["A", 2530, ""], ["G1", 4200, "80"]]
    assert "1 repeated ID: 'A'" in caplog.text
