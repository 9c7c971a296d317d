-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- A walk with one loss and one win, followed round by round. After any number of rounds its positions lie
-- win + loss apart, so the work does not depend on how fine the payout is.
-- `play` lists the chance of each such position, lowest first. Three more items end it: a zero, the chance of ruin
-- so far, and the lowest position. A struct would be several times as slow. `p` is the chance of a win, `q` of a loss.

-- The rounds that raw.last_play follows in a few seconds. A round costs as much as 300 positions.
create macro raw.affordable_rounds(size, loss, win) as (2e7 / (300 + size / (win + loss)))::bigint;

-- Whether those rounds are enough. Nearly all walks end within 6 size² / variance rounds.
create macro raw.ends_in_time(size, loss, win) as (
    6 * pow(size + win, 2) / win / loss < raw.affordable_rounds(size, loss, win)
);

-- Before the first round, the player is at `start`.
create macro raw.first_play(start, size, gap) as list_transform(
    range(start % gap, size, gap), lambda place: (place = start)::double
) || [0, 0, start % gap];

-- The k-th position of the next round is reached by a loss from play[k], or by a win from play[k - 1].
-- The first of them is ruin if the lowest position cannot bear a loss.
create macro raw.next_play(play, q, p, loss, win, size) as list_concat(
    list_transform(
        range(1 + (play[-1] < loss)::bigint, 2 + (size - 1 - play[-1]::bigint + loss) // (win + loss)),
        lambda k: q * play[k] + p * coalesce(play[k - 1], 0)
    ),
    case when play[-1] < loss then [0, play[-2] + q * play[1], play[-1] + win] else [0, play[-2], play[-1] - loss] end
);

-- It plays 200 rounds at a time, and stops early once those still playing cannot change the digits that are shown.
create macro raw.last_play(q, p, loss, win, start, size) as list_reduce(
    list_resize([raw.first_play(start, size, win + loss)], 2 + raw.affordable_rounds(size, loss, win) // 200),
    lambda so_far, unused: case
        when list_sum(so_far[:-3]) <= 1e-12 * so_far[-2] then so_far
        else list_reduce(
            list_resize([so_far], 201), lambda earlier, also_unused: raw.next_play(earlier, q, p, loss, win, size)
        )
    end
);

-- The lower and the upper bound on ruin: those ruined so far, and the martingale bounds of those still playing.
create macro raw.play_bounds(play, exponents, size, loss, win) as list_transform(
    [1, 2],
    lambda side: play[-2] + list_sum([0] || list_transform(
        play[:-4],
        lambda chance, k: chance
        * raw.martingale_bounds(exponents, play[-1] + (k - 1) * (win + loss), size, loss, win)[side]
    ))
);
