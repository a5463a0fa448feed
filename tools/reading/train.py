"""Retrain the main-content model and write it into the package: `python -m tools.reading.train`."""

from internet_search.readers.html.content.model import MODEL_FILE
from tools.corpus import CORPUS_DIR
from tools.reading.examples import make_examples
from tools.reading.fitting import Recipe, fit
from tools.reading.samples import load_samples, manual_samples


def main() -> None:
    examples = make_examples(load_samples(CORPUS_DIR) + manual_samples())
    fit(examples, Recipe()).save(MODEL_FILE)
    print(f"Trained on {len(examples):,} pages. {MODEL_FILE.name} has {MODEL_FILE.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
