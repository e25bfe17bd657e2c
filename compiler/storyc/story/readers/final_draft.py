"""A screenplay saved by Final Draft (.fdx)."""

from __future__ import annotations

from io import StringIO
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from storyc.errors import StorycError
from storyc.story.readers.screenplay import Element, Kind, actions_of
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.story.storyline import Action

# Final Draft's own files nest about ten deep.
MAX_DEPTH = 100

_SCRIPT = ["FinalDraft", "Content", "Paragraph"]
# Paragraphs anywhere else are the title page, notes, omitted scenes and settings.
_PARAGRAPHS = (_SCRIPT, [*_SCRIPT, "DualDialogue", "Paragraph"])
_KINDS: dict[str, Kind] = {
    "new act": "section",
    "act": "section",
    "scene heading": "scene",
    "character": "cue",
    "dialogue": "dialogue",
    "parenthetical": "dialogue",
    "lyrics": "dialogue",
    "singing": "dialogue",
}
_NOT_STORY = ("transition", "end of act", "cast list", "outline", "summary", "note")
_ADVICE = "Save it again from Final Draft as .fdx."


def read(source: Source) -> list[Action]:
    """Return the screenplay's speeches and narration, in order."""
    script = _Script(source)
    try:
        sax.parse(StringIO(source.text), script, forbid_dtd=True)
    except DefusedXmlException:
        raise script.refusal("has a DOCTYPE or entities, which are not read") from None
    except SAXParseException as error:
        raise script.refusal(f"not sound XML ({error.getMessage()})") from None
    return actions_of(
        script.elements, source, "Give each name the Character element in Final Draft."
    )


class _Script(ContentHandler):
    """Collects the script's paragraphs as the parser meets them."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source
        self.elements: list[Element] = []
        self.place = Locator()
        self.path: list[str] = []
        self.open: list[tuple[str, int, list[str]]] = []

    @property
    def line(self) -> int:
        return max(self.place.getLineNumber() or 1, 1)

    def refusal(self, fault: str) -> StorycError:
        return StorycError(f"{self.source.file}:{self.line}: {fault}. {_ADVICE}")

    def setDocumentLocator(self, locator: Locator) -> None:
        self.place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self.path.append(name)
        if len(self.path) > MAX_DEPTH:
            raise self.refusal(f"nested more than {MAX_DEPTH} deep")
        if self.path[0] != "FinalDraft":
            raise self.refusal("not a Final Draft script")
        if self.path in _PARAGRAPHS:
            self.open.append((attrs.get("Type", "").lower(), self.line, []))
        elif self.path[1:] == ["TitlePage"]:
            self.source.note(self.line, "left out the title page.")

    def characters(self, content: str) -> None:
        if self.path[-1] == "Text" and self.path[:-1] in _PARAGRAPHS:
            self.open[-1][2].append(content)

    def endElement(self, name: str) -> None:
        if self.path in _PARAGRAPHS:
            style, line, runs = self.open.pop()
            text = one_line("".join(runs))
            if style == "parenthetical":
                text = f"({text.strip('()')})"
            if not style.startswith(_NOT_STORY):
                self.elements.append(Element(_KINDS.get(style, "action"), text, line))
        self.path.pop()
