-- The chance of ever losing a bankroll. win_rate and std_dev are per the same number of hands, in the bankroll's
-- unit. It is approximate (the normal approximation). Ruin is certain for a win rate of 0 or less.
-- Example: select poker_risk_of_ruin(30, 600, 15000)
-- Gives: 0.082085
create macro poker_risk_of_ruin(win_rate, std_dev, bankroll) as (
    case
        when win_rate::double + std_dev + bankroll is null then null
        when not (std_dev > 0 and bankroll >= 0 and isfinite(win_rate::double + std_dev + bankroll))
            then error('poker_risk_of_ruin: win_rate must be finite, std_dev above 0, and bankroll 0 or more')
        when win_rate <= 0 or bankroll = 0 then 1
        else raw.uncertain(raw.tidy(exp(-2 * win_rate::double * bankroll / std_dev / std_dev)))
    end
);

-- The bankroll whose chance of ever being lost is the given risk. win_rate and std_dev are per the same number of
-- hands. It is approximate (the normal approximation). NULL if no bankroll is enough: for a risk of 0, or a win
-- rate of 0 or less.
-- Example: select poker_bankroll(30, 600, 0.05)
-- Gives: 17974.39
create macro poker_bankroll(win_rate, std_dev, risk) as (
    case
        when win_rate::double + std_dev + risk is null then null
        when not (std_dev > 0 and risk between 0 and 1 and isfinite(win_rate::double + std_dev))
            then error('poker_bankroll: win_rate must be finite, std_dev above 0, and risk from 0 to 1')
        when risk = 1 then 0
        when win_rate > 0 and risk > 0
            then raw.tidy(-pow(std_dev, 2) * ln(greatest(risk::double, 5e-324)) / (2 * win_rate::double))
    end
);

-- How many buy-ins a bankroll holds. The bankroll and the big blind are in money, a buy-in in big blinds.
-- Example: select poker_buy_ins(1000, 0.50)
-- Gives: 20
create macro poker_buy_ins(bankroll, big_blind, buy_in_bb := 100) as (
    case
        when bankroll::double + big_blind + buy_in_bb is null then null
        when
            not (bankroll >= 0 and big_blind > 0 and buy_in_bb > 0)
            or not isfinite(bankroll::double + big_blind + buy_in_bb)
            then error('poker_buy_ins: bankroll must be 0 or more, and big_blind and buy_in_bb above 0')
        else raw.tidy(bankroll::double / buy_in_bb / big_blind)
    end
);

-- The bankroll below which to move down from a big blind, under a rule of keeping so many buy-ins.
-- With the next stake's big blind, it is the bankroll at which to move up.
-- Example: select poker_move_down_level(20, 0.50)
-- Gives: 1000
create macro poker_move_down_level(buy_ins, big_blind, buy_in_bb := 100) as (
    case
        when buy_ins::double + big_blind + buy_in_bb is null then null
        when
            not (buy_ins >= 0 and big_blind > 0 and buy_in_bb > 0)
            or not isfinite(buy_ins::double + big_blind + buy_in_bb)
            then error('poker_move_down_level: buy_ins must be 0 or more, and big_blind and buy_in_bb above 0')
        else raw.tidy(buy_ins::double * buy_in_bb * big_blind)
    end
);
