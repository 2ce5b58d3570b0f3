"""What the commands that play share: a strategy, asking for the box, and the time limit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from boite_noire._base.errors import InputError, UnfinishedError, bad_input, message_of
from boite_noire._box.box import DEFAULT_BALLS, Box
from boite_noire._cli.command import BoxCommand
from boite_noire._cli.console import Console, Progress
from boite_noire._cli.options import option
from boite_noire._cli.values import whole_number
from boite_noire._formats.settings import parse_balls
from boite_noire._strategies.by_name import BEST, NamedStrategy
from boite_noire._views.unfinished import UnfinishedView


class StrategyCommand(BoxCommand):
    strategy = option("NAME", NamedStrategy, BEST)
    seed = option("N", whole_number("--seed"), None)

    def asked_box(self, console: Console, ask: Callable[[str], str] | None) -> Box:
        """If nothing gives the number of balls, `ask` does."""
        settings = self.strategy.completing(self.asked)
        cells = settings.grid_or_default.area
        offer = min(DEFAULT_BALLS, cells)
        while ask and not settings.counts:
            try:
                answer = ask(console.say("note.how_many", most=cells, offer=offer))
            except EOFError:
                raise bad_input("no_answer") from None
            try:
                return replace(settings, counts=parse_balls(answer or str(offer))).box()
            except InputError as error:
                console.tell(console.say(message_of(error)))
        return settings.box()


@contextmanager
def limited(
    console: Console, seconds: float, unfinished: UnfinishedView, *kept: str
) -> Iterator[Progress]:
    """Think within `--time`, and if that fails deliver what is known."""
    try:
        with console.thinking(seconds, None if unfinished.real is None else "note.rays") as bar:
            yield bar
    except (UnfinishedError, MemoryError):
        console.deliver(unfinished, *kept)
        raise
