"""corefx associations"""

from pathlib import Path

import click

from corefx.base.atomic import check_output
from corefx.base.errors import InputError, UsageError
from corefx.base.escape import printable
from corefx.cli import options
from corefx.cli.console import say
from corefx.formats.streams import open_output
from corefx.knowledge.storage import check_table_output
from corefx.knowledge.table import SHIPPED, AssociationTable, Partner, Side


@click.command()
@click.argument("table", help='A table from `corefx mine`, or "shipped".')
@click.argument("word", required=False, help="List this head word's partners.")
@click.argument("other", required=False, help="Show only this partner.")
@click.option(
    "--top", type=options.POSITIVE, default=20, metavar="COUNT", help="The number of partners."
)
@click.option(
    "--anaphor", is_flag=True, help="List the partners that come before the word, not after."
)
@click.option(
    "--diagonal/--no-diagonal",
    default=True,
    help="Whether a word's MI with itself is among the maxima that scale N.",
)
@click.option(
    "--prune", type=options.PATH, metavar="FILE", help="Write a small table of the strongest pairs."
)
def command(
    table: str,
    word: str | None,
    other: str | None,
    top: int,
    anaphor: bool,
    diagonal: bool,
    prune: Path | None,
) -> None:
    """Show a word's strongest associations: count, mutual information (MI) and score (N).

    Without a word, describe the table.
    """
    is_shipped = table == "shipped" and not Path(table).exists()
    associations = AssociationTable.shipped() if is_shipped else AssociationTable.open(table)
    if prune:
        if word:
            raise UsageError("--prune takes no word")
        check_output(prune, [SHIPPED if is_shipped else table])
        check_table_output(prune)
        small = associations.pruned()
        small.save(prune)
        say(f"{prune}: {small.summary()}")
    elif word is None:
        print(associations.summary())
    elif word not in associations:
        hint = "; a head is one word, such as a name's last" if " " in word else ""
        raise InputError(f"{word!r} is not a head word in this table{hint}", table)
    elif other is None:
        role: Side = "anaphor" if anaphor else "antecedent"
        _show(associations.partners(word, role=role, top=top, diagonal=diagonal))
    else:
        pair = (other, word) if anaphor else (word, other)
        score = associations.score(*pair, diagonal=diagonal)
        _show([Partner(other, associations.count(*pair), associations.mi(*pair), score)])


def _show(partners: list[Partner]) -> None:
    rows = (
        f"{printable(word):<20} {count:>10,} {information:>10.2e} {score:>7.4f}\n"
        for word, count, information, score in partners
    )
    # Written as UTF-8, since the system's encoding may lack a word's letters.
    with open_output("-") as output:
        output.write(f"{'partner':<20} {'count':>10} {'MI':>10} {'N':>7}\n{''.join(rows)}".encode())
