"""How fast the pages of an XML dump lose their markup: python -m benchmarks.markup"""

from benchmarks.harness import data_folder, race
from corefx.mining.articles import Article, read_articles
from corefx.mining.wikitext import strip_markup

DUMP = "wikipedia/samples/enwiki-pages-articles-shortened.xml.bz2"

if __name__ == "__main__":
    pages = [item.text for item in read_articles(data_folder() / DUMP) if isinstance(item, Article)]
    words = sum(len(strip_markup(page).split()) for page in pages)
    seconds = race({"": lambda: list(map(strip_markup, pages))})[""]
    print(f"{len(pages)} pages, {words:,} words of prose: {words / seconds:,.0f} words a second")
