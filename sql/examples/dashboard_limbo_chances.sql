-- Line on log axes: the chance of reaching each customary limbo target. Filter on rtp.
select
    rtp,
    target,
    win_probability,
    one_in
from limbo_targets
where is_featured
order by rtp, target
