
-- The state is {values seen, length, their sum until there are enough and then the average}.
-- Rounding keeps the digits from growing with every row.
CREATE FUNCTION fundqa._ema_step(state numeric[], value numeric, length integer) RETURNS numeric[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ARRAY[state[1] + 1, length, CASE
  WHEN state[1] + 1 < length THEN state[3] + value
  WHEN state[1] + 1 = length THEN round(state[3] + value, 20) / length
  ELSE round(state[3] + (value - state[3]) * 2 / (length + 1), 20) END];
COMMENT ON FUNCTION fundqa._ema_step IS 'Internal: a part of fundqa.ema';

CREATE FUNCTION fundqa._ema_result(state numeric[]) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE WHEN state[1] >= state[2] THEN trim_scale(state[3]) END;
COMMENT ON FUNCTION fundqa._ema_result IS 'Internal: a part of fundqa.ema';

CREATE AGGREGATE fundqa.ema(value numeric, length integer) (
  sfunc = fundqa._ema_step, stype = numeric[], initcond = '{0, 1, 0}', finalfunc = fundqa._ema_result,
  parallel = safe
);
COMMENT ON AGGREGATE fundqa.ema(numeric, integer) IS
  'Exponential moving average of values in order, with weight 2/(length+1), starting from the mean of the first length';
