select
    draw_format,
    balls::integer as balls,
    draws::integer as draws,
    bonus_draws::integer as bonus_draws,
    second_drum_balls::integer as second_drum_balls,
    matches::integer as matches,
    bonus_matches::integer as bonus_matches,
    tickets::bigint as tickets,
    probability,
    probability_fraction,
    one_in,
    raw.tidy(sum(tickets) over (partition by draw_format, matches) / sum(tickets) over (partition by draw_format))
        as any_bonus_probability,
    raw.tidy(sum(tickets) over (partition by draw_format) / sum(tickets) over (partition by draw_format, matches))
        as any_bonus_one_in
from {{ source('lotto', 'lotto_counts') }}
order by draw_format asc, matches desc, bonus_matches desc
