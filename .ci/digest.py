"""Print a hash of all that the English model finds in each page of the manual."""

import hashlib
from pathlib import Path

import corefx

if __name__ == "__main__":
    pages = [Path("examples/story.txt"), *sorted(Path("docs").glob("*.md"))]
    results = corefx.load().pipe(page.read_text("utf-8") for page in pages)
    for page, result in zip(pages, results, strict=True):
        document, mentions = result.document, result.document.mentions
        columns = document.xpos, document.parent, document.deprel, mentions.start, mentions.entity
        confidences = [mention.confidence for cluster in result.clusters for mention in cluster]
        found = repr([[column.tolist() for column in columns], confidences])
        print(page, len(mentions), hashlib.sha256(found.encode()).hexdigest())
