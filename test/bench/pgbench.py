"""Many clients that repeat one statement."""

import statistics
from dataclasses import dataclass, field

from harness import Database


@dataclass
class Clients:
    database: Database
    statement: str
    count: int
    reconnect: bool = False
    latencies_micros: list[int] = field(default_factory=list)

    def seconds_each(self, transactions: int) -> float:
        """The inverse of the rate, from the moment when every client has had its first answer."""
        cluster = self.database.cluster
        log_prefix = cluster.folder / "transactions"
        cluster.run("pgbench", "--no-vacuum", "--file=-", f"--client={self.count}",
                    f"--transactions={max(transactions // self.count, 3)}",
                    "--connect" if self.reconnect else "--protocol=prepared",
                    "--log", f"--log-prefix={log_prefix}", self.database.name, stdin=self.statement)
        (log,) = cluster.folder.glob(f"{log_prefix.name}.*")
        lines = log.read_text().splitlines()
        log.unlink()

        first_answers: dict[int, float] = {}
        later_answers: list[tuple[float, int]] = []
        for line in lines:
            client, _, latency, _, seconds, micros = map(int, line.split())
            at = seconds + micros / 1e6
            if client in first_answers:
                later_answers.append((at, latency))
            else:
                first_answers[client] = at
        start = max(first_answers.values())
        latencies = [latency for at, latency in later_answers if at > start]
        self.latencies_micros += latencies
        return (max(later_answers)[0] - start) / len(latencies)

    def slowest_thousandth_millis(self) -> float:
        return statistics.quantiles(self.latencies_micros, n=1000, method="inclusive")[-1] / 1000
