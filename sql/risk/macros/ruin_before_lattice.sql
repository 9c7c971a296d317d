-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- The exact chance of ruin of a walk from raw.walk_on_grid, position by position. Chances are only added, multiplied
-- and divided, so a tiny result keeps its digits. A reduction over a list of n + 1 items repeats a step n times.

-- For a walk whose only loss is one position. `rises` lists by how much ruin rises from each position to the one below,
-- lowest first, and sums to 1. A loss adds the next rise, and a win of k takes back the first k. The two must balance.
create macro raw.rises_one_lower(rises, loss_chance, wins_at_least) as list_transform(
    [list_dot_product(rises, wins_at_least[:len(rises)])],
    lambda regained: [regained / (regained + loss_chance)]
    || list_transform(rises, lambda rise: rise * (loss_chance / (regained + loss_chance)))
)[1];

-- Ruin is 0 at the goal and 1 below position 0, so it is the sum of the rises from the goal down to `start`.
create macro raw.skip_free_ruin(steps, loss_chance, start, size) as list_transform(
    [list_transform(range(1, size + 1), lambda k: raw.chance_of_jumps(steps, k, size))],
    lambda tails: list_sum(
        list_reduce(
            list_resize([[1::double]], size + 1),
            lambda higher, unused: raw.rises_one_lower(higher, loss_chance, tails)
        )[start + 2:]
    )
)[1];

-- For any other walk, an interval is widened from one position to all, with the chances of each way out of it.
-- A list of exits has `down` places below the interval, deepest first, then the places above it, nearest first.
-- Its last item is the chance of a win that reaches the goal from anywhere. These are the exits of one position.
create macro raw.first_exits(steps, down, up, size) as list_transform(
    range(-down, 0) || range(1, up + 1) || [size],
    lambda place: raw.chance_of_jumps(steps, place, place)
);

-- A walk leaves by its own exits, or crosses to the other end and goes on from there. One that crosses back
-- starts afresh, which only scales the chances.
create macro raw.joined_exits(own, crossing, other) as list_transform(
    [list_sum(own) + crossing * list_sum(other)],
    lambda total: list_transform(own, lambda chance, i: (chance + crossing * other[i]) / total)
)[1];

-- The exits from the bottom and the top of an interval that is one position wider. For the walk from
-- the bottom, the first place above is no longer an exit but the new top, and likewise for the other.
-- They are in structs because DuckDB 1.1 would copy a list within a list for each item that is read.
create macro raw.wider_exits(bottom, top, down) as list_transform(
    [{
        'bottom': bottom[:down] || bottom[down + 2:-2] || [0, bottom[-1]],
        'top': [0] || top[:down - 1] || top[down + 1:],
        'to_top': bottom[down + 1],
        'to_bottom': top[down]
    }],
    lambda kept: {
        'bottom': raw.joined_exits(kept['bottom'], kept['to_top'], kept['top']),
        'top': raw.joined_exits(kept['top'], kept['to_bottom'], kept['bottom'])
    }
)[1];

-- The interval grows from the player's position up to the goal, which is `climb` away. Until then the player is at
-- its bottom. Then it grows downwards, and a player who left by the first place below goes on from the new bottom.
-- Of the player's exits, only those below are kept.
create macro raw.wider_interval(span, down, climb) as list_transform(
    [raw.wider_exits(span['bottom'], span['top'], down)],
    lambda ends: {
        'width': span['width'] + 1,
        'bottom': ends['bottom'],
        'top': ends['top'],
        'player': case
            when span['width'] < climb then ends['bottom'][:down]
            else list_transform(
                [0] || span['player'][:down - 1], lambda chance, i: chance + span['player'][down] * ends['bottom'][i]
            )
        end
    }
)[1];

-- The chance of ruin from the position `start`. It widens by 100 at a time, so that a join holds no long lists.
create macro raw.lattice_ruin(exits, down, start, size) as list_sum(
    list_reduce(
        list_resize([{ 'width': 1::bigint, 'bottom': exits, 'top': exits, 'player': exits[:down] }], 2 + size // 100),
        lambda so_far, unused: list_reduce(
            list_resize([so_far], 1 + least(100, size - so_far['width'])),
            lambda narrower, also_unused: raw.wider_interval(narrower, down, size - start)
        )
    )['player']
);

-- Whether raw.lattice_ruin takes no more than a few seconds. A position costs as much as 1,000 exits.
create macro raw.lattice_fits(size, down, up) as size::double * (1000 + down + up) <= 8e6;
