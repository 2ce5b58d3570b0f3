"""The result of `optimize`."""

from dataclasses import dataclass

from boite_noire._base.language import Amount, Language, Message
from boite_noire._formats.settings import json_stamp
from boite_noire._strategies.tree import RatedTree
from boite_noire._views.style import Style, page, table


def standing(say: Language, objective: str, boards: int, total: int, worst: int, bound: int) -> str:
    """One line on a search in progress."""
    if objective == "worst":
        return say(
            "optimize.worst_so_far", worst=worst, bound=bound, mean=say.number(total / boards, 4)
        )
    return say("optimize.mean_so_far", total=say.number(total), bound=say.number(bound))


def bound_message(say: Language, plan: RatedTree) -> Message:
    bound, mean = say.number(plan.lower_bound), say.number(plan.lower_bound / plan.box.boards, 4)
    return Message(f"optimize.{plan.objective}_bound", bound=bound, mean=mean)


@dataclass(frozen=True)
class PlanView:
    plan: RatedTree
    file: str
    trusted_claims: int

    def json(self) -> dict[str, object]:
        plan = self.plan
        return json_stamp(plan.box) | {
            "objective": plan.objective,
            "boards": plan.box.boards,
            "total_rays": plan.total_rays,
            "mean": plan.total_rays / plan.box.boards,
            "worst": plan.worst,
            "lower_bound": plan.lower_bound,
            "proven": plan.proven,
            "trusted_claims": self.trusted_claims,
            "file": self.file,
        }

    def text(self, style: Style) -> str:
        say, plan, boards = style.say, self.plan, self.plan.box.boards
        trusted = self.trusted_claims
        status = ("proven_on_trust" if trusted else "proven") if plan.proven else "best_found"
        facts = {
            "bench.box": say(plan.box.description),
            "optimize.objective": say(f"optimize.{plan.objective}"),
            "bench.total": say.number(plan.total_rays),
            "bench.mean": say.number(plan.total_rays / boards, 4),
            "bench.worst": str(plan.worst),
            "optimize.bound": say(bound_message(say, plan)),
            "optimize.status": say(f"optimize.{status}"),
        }
        blocks = [table({say(key): fact for key, fact in facts.items()})]
        if trusted:
            blocks.append(style.paragraph("optimize.trusted", claims=Amount(trusted), n=trusted))
        return page(*blocks)
