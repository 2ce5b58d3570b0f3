"""The result of `verify`: a tree's figures, and how much of its lower bound was checked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from boite_noire._base.language import Amount, Language, Message
from boite_noire._box.grid import outcome_of
from boite_noire._proof.cover import FirstRay
from boite_noire._proof.record import ProofRecord
from boite_noire._proof.reprove import Reproof, trusted_shares
from boite_noire._strategies.tree import RatedTree
from boite_noire._views.bench import ScoreView
from boite_noire._views.optimize import bound_message
from boite_noire._views.style import Style, page, table


def percent(say: Language, share: float) -> str:
    """Rounded up, so that a little trust never shows as none."""
    return say("proof.percent", share=say.number(ceil(round(1000 * share, 6)) / 10, 1))


@dataclass(frozen=True)
class CheckedProof:
    record: ProofRecord
    first_rays: list[FirstRay]
    reproofs: list[Reproof]
    seed: int | None
    """None unless the claims were a sample."""
    shipped: bool
    """Whether the tree and its record are byte for byte ones that we ship."""

    @property
    def plainly(self) -> int:
        return sum(reproof.plainly for reproof in self.reproofs)

    @cached_property
    def shares(self) -> dict[int, float]:
        return trusted_shares(self.record, (claim for claim, _ in self.reproofs))

    @property
    def trusted_share(self) -> float:
        return max(self.shares.values(), default=0.0)

    @property
    def basis(self) -> str | None:
        """Why the bound is established, if it is."""
        whole = len(self.reproofs) == len(self.record.claims)
        return "reproved" if whole else "shipped" if self.shipped else None

    def json(self) -> dict[str, object]:
        return {
            "basis": self.basis,
            "trusted_share": self.trusted_share,
            "claims": len(self.record.claims),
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
        claims = Counter(claim.first for claim in self.record.claims)
        done = Counter(claim.first for claim, _ in self.reproofs)
        rows = [[say(f"proof.{name}") for name in ("first", "least", "claims", "again", "trust")]]
        for ray in self.first_rays:
            port = ray.ports[0]
            figures = map(say.number, (ray.bound, claims[port], done[port]))
            trust = percent(say, self.shares.get(port, 0))
            rows.append([" ".join(map(str, ray.ports)), *figures, trust])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        return [style.paint(lines[0], "heading"), *lines[1:]]

    def sentences(self, say: Language) -> Iterator[Message]:
        done, claims = len(self.reproofs), len(self.record.claims)
        yield Message("proof.covered", claims=Amount(claims), n=claims)
        figures = {"plain": Amount(self.plainly), "compiled": Amount(done - self.plainly)}
        yield Message("proof.reproved", done=Amount(done), **figures)
        if done < claims:
            if done and self.seed is not None:
                yield Message("proof.sample", seed=self.seed)
            share = percent(say, self.trusted_share)
            yield Message("proof.trusted", claims=Amount(claims - done), share=share)
        yield Message(f"proof.basis_{self.basis or 'none'}")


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
        return bool(self.proof and self.proof.basis and self.plan.proven)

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
        status = "optimize.proven" if self.proven else "optimize.best_found"
        established = self.proof.basis is not None
        facts = {
            say("optimize.objective"): say(f"optimize.{self.plan.objective}"),
            say("optimize.bound" if established else "proof.claimed_bound"): say(bound),
            say("optimize.status"): say(status if established else "proof.not_established"),
        }
        blocks = self.proof.rows(style), style.sentences(self.proof.sentences(say)), table(facts)
        return self.score.text(style) + "\n" + page(*blocks)
