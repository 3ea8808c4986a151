"""A JSON Schema validator agrees with the reader."""

import json
from pathlib import Path

import jsonschema
from models import four_bar, mateline

DOCS = Path(__file__).parents[2] / "docs"
VALIDATOR = jsonschema.Draft7Validator(json.loads((DOCS / "document.schema.json").read_text()))


def test_examples_and_written_documents_fit(tmp_path: Path) -> None:
    VALIDATOR.check_schema(VALIDATOR.schema)
    mateline(tmp_path, four_bar(), "convert", "out.json")
    for file in [tmp_path / "model.json", tmp_path / "out.json", *DOCS.glob("examples/*.json")]:
        VALIDATOR.validate(json.loads(file.read_text()))


def test_what_the_reader_rejects_does_not_fit() -> None:
    for key, value in {"mateline": 2, "kind": "sketch", "unit": "ft", "instances": [{"id": "a", "fixd": True}]}.items():
        assert not VALIDATOR.is_valid(four_bar() | {key: value})
