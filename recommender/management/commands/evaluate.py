from typing import Any

from django.core.management import CommandParser
from tqdm import tqdm

from core.commands import KindredCommand
from recommender.builds.kinds import require_enabled
from recommender.training.evaluation import EVALUATED, run_evaluation, score_table


class Command(KindredCommand):
    help = "Scores every model offline on the instance's own data, and stores the result for the admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", choices=EVALUATED)

    def handle(self, *, name: str, **options: Any) -> None:
        require_enabled(name)
        with tqdm(total=1, desc=f"Evaluating {name}", unit="replay", disable=None, leave=False):
            evaluation = run_evaluation(name)
        if not evaluation.has_scores:
            self.stdout.write("There is too little history to test on yet.")
            return
        table = score_table(evaluation.scores)
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for row in table:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())
