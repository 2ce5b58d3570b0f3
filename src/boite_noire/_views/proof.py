"""The result of `verify`: a tree's figures, and how much of its lower bound was checked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from boite_noire._base.language import Amount, Message
from boite_noire._box.grid import outcome_of
from boite_noire._proof.cover import FirstRay
from boite_noire._proof.reprove import Reproof
from boite_noire._strategies.proof_file import Claim
from boite_noire._strategies.tree import RatedTree
from boite_noire._views.bench import ScoreView
from boite_noire._views.optimize import bound_message
from boite_noire._views.style import Style, page, table


@dataclass(frozen=True)
class CheckedProof:
    first_rays: list[FirstRay]
    claims: list[Claim]
    sizes: dict[tuple[int, int], int]
    reproofs: list[Reproof]
    seed: int | None
    """None unless the claims were a sample."""

    @property
    def plainly(self) -> int:
        return sum(reproof.plainly for reproof in self.reproofs)

    def json(self) -> dict[str, object]:
        return {
            "claims": len(self.claims),
            "reproved": len(self.reproofs),
            "reproved_plainly": self.plainly,
            "seed": self.seed,
            "first_rays": [{"ports": ray.ports, "bound": ray.bound} for ray in self.first_rays],
            "reproved_claims": [
                [claim.first, outcome_of(claim.outcome), claim.second]
                for claim, _ in sorted(self.reproofs)
            ],
        }

    def rows(self, style: Style) -> list[str]:
        say = style.say
        claims = Counter(claim.first for claim in self.claims)
        done = Counter(claim.first for claim, _ in self.reproofs)
        rows = [[say(f"proof.{name}") for name in ("first", "least", "claims", "again", "trust")]]
        for ray in self.first_rays:
            port = ray.ports[0]
            figures = ray.bound, claims[port], done[port], claims[port] - done[port]
            rows.append([" ".join(map(str, ray.ports)), *map(say.number, figures)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        return [style.paint(lines[0], "heading"), *lines[1:]]

    def sentences(self) -> Iterator[Message]:
        done, trusted = len(self.reproofs), len(self.claims) - len(self.reproofs)
        yield Message("proof.covered", claims=Amount(len(self.claims)), n=len(self.claims))
        if done:
            figures = {"plain": Amount(self.plainly), "compiled": Amount(done - self.plainly)}
            yield Message("proof.reproved", done=Amount(done), **figures)
        if done and trusted and self.seed is not None:
            largest = max(self.sizes[claim[:2]] for claim, _ in self.reproofs)
            yield Message("proof.sample", seed=self.seed, boards=Amount(largest))
        yield Message("proof.trusted" if trusted else "proof.none_trusted", claims=Amount(trusted))


@dataclass(frozen=True)
class VerifyView:
    score: ScoreView
    plan: RatedTree
    """With the bound of the record, if that was checked."""
    proof: CheckedProof | None
    asked: bool
    """Whether the proof was to be checked."""

    @property
    def proven(self) -> bool:
        return self.proof is not None and self.plan.proven

    def json(self) -> dict[str, object]:
        return self.score.json() | {
            "lower_bound": self.plan.lower_bound,
            "proven": self.proven,
            "proof": self.proof and self.proof.json(),
        }

    def text(self, style: Style) -> str:
        say, bound = style.say, bound_message(style.say, self.plan)
        if self.proof is None:
            key = "proof.no_record" if self.asked else "proof.unchecked"
            return self.score.text(style) + "\n" + page(style.paragraph(key, bound=bound))
        facts = {
            say("optimize.objective"): say(f"optimize.{self.plan.objective}"),
            say("optimize.bound"): say(bound),
            say("optimize.status"): say(
                "optimize.proven" if self.proven else "optimize.best_found"
            ),
        }
        blocks = self.proof.rows(style), style.sentences(self.proof.sentences()), table(facts)
        return self.score.text(style) + "\n" + page(*blocks)
