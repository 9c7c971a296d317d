-- Fan chart: where the middle 90% of results lie as the rounds grow. Filter on bet_id.
select
    bet_id,
    rounds,
    net_p05_units,
    net_p50_units,
    net_p95_units,
    ahead_probability,
    method
from session_results
order by bet_id, rounds
