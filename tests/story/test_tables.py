import io
import random
import re
import zipfile
from contextlib import suppress
from datetime import time
from pathlib import Path

import pytest
from openpyxl import Workbook
from openpyxl.xml.constants import ARC_CONTENT_TYPES, SHARED_STRINGS, SHEET_MAIN_NS

from storyc.errors import StorycError
from storyc.story import read_story
from storyc.story.source import NoSpeakers, ReadOptions

SAMPLES = Path(__file__).parent / "samples"
CLEAN = "speaker,text\nMara,Cast off.\nFinn,Is this dawn?\n"
SAID = ["Mara: Cast off.", "Finn: Is this dawn?"]
ROWS = [["Speaker", "Text"], ["Mara", "Cast off."], ["Finn", "Is this dawn?"]]
SHEET = "xl/worksheets/sheet1.xml"


def said(story):
    return [action.in_scene for action in story.actions]


def workbook(change=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


def rezipped(data, part, change):
    old = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name == part else content)
    return data.getvalue()


def test_each_row_keeps_its_line_and_chapter_and_a_scene_ends_with_its_column():
    actions = read_story(SAMPLES / "harbour.csv").actions
    assert [(a.line, a.chapter, a.back, a.performers) for a in actions[:4]] == [
        (2, "Harbour", 0, ()),
        (3, "Harbour", 1, ("Mara",)),
        (4, "Harbour", 1, ("Finn",)),
        (5, "Deck", 0, ("Mara",)),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "sep=#\n" + CLEAN.replace(",", "#"),
        "Dialogue\nDraft 2, by Ana\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,\n\n"),
        CLEAN.replace("speaker,text", "Character Name,TEXT (en)"),
        CLEAN.replace("Finn", "speaker,text\nFinn"),
        "Line,Actor,Role,Speech\n1,Ana,Mara,Cast off.\n2,Bo,Finn,Is this dawn?",
        "id,text\n1,Mara: Cast off.\n2,Finn: Is this dawn?",
        "speaker,text\nMara,Mara: Cast <b>off</b>.\nFinn,Is this\\ndawn?",
    ],
)
def test_a_table_saved_another_way_gives_the_same_story(read, content):
    assert said(read(content, "script.csv")) == SAID


def test_an_unknown_column_is_suggested_and_can_be_named(refusal):
    content = "id,who_says,line\n1,Mara,Cast off.\n2,Finn,Is this dawn?"
    assert refusal(content, "script.csv") == (
        'script.csv:1: no column for the speaker among "id", "who_says", "line". '
        "Pass --speaker-column who_says."
    )
    options = ReadOptions(speaker_column="WHO_SAYS", chapter_column="id")
    story = read_story("script.csv", options=options)
    assert said(story) == SAID
    assert story.actions[1].chapter == "2"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("speaker,text,dialogue\nMara,a,b", ':1: the text could be in "text" or'),
        (CLEAN + "Mara,Yes, it is.", ":4: this row has 3 cells"),
        (CLEAN.replace("Cast", '"Cast'), ":2: a quote in this row does not close"),
        ("speaker,text\n", ":1: there are no rows"),
        ("speaker,text\n,Fog.", ":1: no row says who speaks"),
        (CLEAN + "," * 2000 + "x", ":4: more than 1,024 columns"),
    ],
)
def test_a_doubtful_table_is_refused_at_its_line(refusal, content, message):
    assert message in refusal(content, "script.csv")


def test_rows_that_are_swallowed_or_empty_are_pointed_out(read):
    story = read('speaker,text\nMara,"Go.\nFinn,No."\nMara,\nFinn,Well?', "script.csv")
    assert [note.split(": ")[0] for note in story.notes] == [
        "script.csv:2",
        "script.csv:4",
    ]


def test_quotes_between_tabs_are_text():
    assert said(read_story(SAMPLES / "harbour.tsv"))[1:3] == [
        'Finn: "Dawn," you said.',
        "A bell rings.",
    ]


def test_a_direction_is_apart_from_the_speech_but_a_variable_is_not(read):
    story = read("speaker,text\nMara,(softly) Go.\nFinn,[player] is late.", "a.csv")
    assert said(story) == ["(softly)", "Mara: Go.", "Finn: [player] is late."]


def test_verse_rows_join_into_speeches_but_text_boxes_do_not(read):
    turn = "Mara,The tide{0}\n[stage direction],Bell\nMara,Is high{0}\nMara,Now{1}\n"
    turn += "Finn,Aye{1}\n"
    verse = read("speaker,text\n" + turn.format("", ".") * 2, "a.csv")
    assert said(verse) == ["Mara: The tide Is high Now.", "Bell", "Finn: Aye."] * 2
    for stop in (".", ""):
        boxes = read("speaker,text\n" + turn.format(stop, stop) * 2, "a.csv")
        assert boxes.cast() == {"Mara": 6, "Finn": 2}


def test_verse_loses_its_line_capitals_but_for_names_and_new_sentences(read):
    rows = ["Wait", "Till dawn for", "Finn, and", "I wait till noon.", "Till then."]
    turn = "".join(f'Mara,"{row}"\n' for row in rows) + "Finn,Aye.\n"
    assert said(read("speaker,text\n" + turn * 2, "a.csv"))[0] == (
        "Mara: Wait till dawn for Finn, and I wait till noon. Till then."
    )


def test_a_renpy_export_is_cut_at_labels_and_choices():
    story = read_story(SAMPLES / "harbour.dialogue.tab")
    assert [(a.in_scene, a.chapter, a.back) for a in story.actions] == [
        ("Fog lies on the water.", "start", 0),
        ("m: Cast off, now.", "start", 1),
        ("m: Please.", "start", 1),
        ('Guard: "Dawn, she says', "start", 1),
        ('m: I said dawn"', "start", 0),
        ("m: Hold fast.", "on_deck", 0),
    ]
    assert ":6: left out" in story.notes[0]


def test_a_variable_for_a_name_is_pointed_out_until_it_has_an_alias():
    export = SAMPLES / "harbour.dialogue.tab"
    assert '--alias "m=NAME"' in read_story(export).notes[-1]
    assert "--alias" not in read_story(export, {"m": "Mara"}).notes[-1]


def test_a_yarn_table_is_cut_at_nodes_gaps_and_options():
    story = read_story(SAMPLES / "harbour_strings.csv")
    assert said(story)[0] == "Mara: Cast off, now."
    assert [action.back for action in story.actions] == [0, 1, 0, 0, 0]


def test_each_sheet_is_its_own_scene_and_other_sheets_are_noted(read):
    def hide(book):
        book["Cut"].sheet_state = "hidden"

    cast = [["Name", "Age"], ["Mara", 40]]
    data = workbook(hide, Cast=cast, One=[["Title"], [], *ROWS], Two=ROWS, Cut=ROWS)
    story = read(data, "a.xlsx")
    assert [(a.chapter, a.line, a.back) for a in story.actions] == [
        ("One", 4, 0),
        ("One", 5, 1),
        ("Two", 2, 0),
        ("Two", 3, 1),
    ]
    assert '"Cut" is hidden' in story.notes[0]
    assert '"Cast": no column for the text' in story.notes[1]
    assert said(read_story("a.xlsx", options=ReadOptions(sheet="cut"))) == SAID
    with pytest.raises(NoSpeakers):
        read_story("a.xlsx", options=ReadOptions(sheet="Cast"))


def test_a_merged_speaker_cell_speaks_each_of_its_rows(read):
    rows = [*ROWS, [None, "Is it?"], [None, "Fog."]]
    data = workbook(lambda book: book["One"].merge_cells("A3:A4"), One=rows)
    assert said(read(data, "a.xlsx")) == [*SAID, "Finn: Is it?", "Fog."]


def with_shared_text(item, copies=1):
    """A workbook whose speeches are stored once, apart from the sheet, as by Excel."""
    cells = '<c t="inlineStr"><is><t>Mara</t></is></c><c t="s"><v>0</v></c>'
    rows = f"<row>{cells}</row>" * copies + "</sheetData>"
    data = rezipped(
        workbook(One=ROWS[:1]),
        SHEET,
        lambda xml: xml.replace(b"</sheetData>", rows.encode()),
    )
    kind = f'<Override PartName="/xl/s.xml" ContentType="{SHARED_STRINGS}"/></'
    data = rezipped(
        data,
        ARC_CONTENT_TYPES,
        lambda xml: re.sub(b"<Override[^>]*sharedStrings[^>]*>", b"", xml).replace(
            b"</", kind.encode()
        ),
    )
    texts = f'<sst xmlns="{SHEET_MAIN_NS}"><si>{item}</si></sst>'
    with zipfile.ZipFile(data := io.BytesIO(data), "a") as archive:
        archive.writestr("xl/s.xml", texts)
    return data.getvalue()


def test_styled_text_is_joined_without_its_phonetic_guide(read):
    item = "<r><rPr><b/></rPr><t>Cast</t></r><r><t>_x000D_off.</t></r>"
    data = with_shared_text(item + '<rPh sb="0" eb="4"><t>kasuto</t></rPh>')
    assert said(read(data, "a.xlsx")) == SAID[:1]


def test_a_workbook_saved_as_strict_open_xml_is_read(read):
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    data = workbook(One=ROWS)
    for part in SHEET, "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels":
        data = rezipped(
            data, part, lambda x: re.sub(usual, rb"purl.oclc.org/ooxml/\1", x)
        )
    assert said(read(data, "a.xlsx")) == SAID


def test_a_sheet_that_understates_its_size_is_read_whole(read):
    data = rezipped(workbook(One=ROWS), SHEET, lambda x: x.replace(b"A1:B3", b"A1:A1"))
    assert said(read(data, "a.xlsx")) == SAID


def test_a_text_counts_towards_the_limit_in_each_cell_that_repeats_it(refusal):
    data = with_shared_text(f"<t>{'a' * 2**20}</t>", copies=101)
    assert "100 MB when unpacked" in refusal(data, "a.xlsx")


def test_a_line_that_excel_took_for_something_else_is_kept(read):
    rows = [["Mara", value] for value in (7, 2.5, True, time(12, 30), "#NAME?")]
    story = read(workbook(One=[*ROWS, *rows]), "a.xlsx")
    assert " ".join(a.text for a in story.actions[2:]) == "7 2.5 True 12:30:00 #NAME?"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "XML entities"),
        (lambda xml: xml + b" " * 101 * 2**20, "100 MB when unpacked"),
        (lambda xml: xml.replace(b'r="B3"', b'r="XFD3"'), "1,024 columns"),
        (lambda xml: xml.replace(b'row r="3"', b'row r="9999999999"'), "576 rows"),
        (lambda xml: xml[:-40], "damaged"),
    ],
)
def test_a_workbook_past_a_limit_is_refused(refusal, change, message):
    assert message in refusal(rezipped(workbook(One=ROWS), SHEET, change), "a.xlsx")


def test_a_damaged_workbook_is_read_or_explained(read):
    chance, clean = random.Random(5), workbook(One=ROWS)
    parts = zipfile.ZipFile(io.BytesIO(clean)).namelist()

    def damage(data):
        at = chance.randrange(len(data))
        return data[:at] + bytes([chance.choice(b'0A<>"9 -')]) + data[at + 1 :]

    for _ in range(60):
        part = chance.choice([SHEET, chance.choice(parts)])
        for data in (damage(clean), rezipped(clean, part, damage)):
            with suppress(StorycError):
                assert read(data, "a.xlsx").cast()
