
-- The state is {values seen, length, the last value, average gain, average loss}. Up to `length` changes the
-- averages are plain means; from then on each change has the weight 1/length.
CREATE FUNCTION fundqa._rsi_step(state numeric[], value numeric, length integer) RETURNS numeric[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE WHEN state[1] = 0 THEN ARRAY[1, length, value, 0, 0] ELSE ARRAY[
  state[1] + 1, length, value,
  round(state[4] + round(greatest(value - state[3], 0) - state[4], 20) / least(state[1], length), 20),
  round(state[5] + round(greatest(state[3] - value, 0) - state[5], 20) / least(state[1], length), 20)] END;
COMMENT ON FUNCTION fundqa._rsi_step IS 'Internal: a part of fundqa.rsi';

CREATE FUNCTION fundqa._rsi_result(state numeric[]) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE WHEN state[1] > state[2] THEN trim_scale(100 * state[4] / nullif(state[4] + state[5], 0)) END;
COMMENT ON FUNCTION fundqa._rsi_result IS 'Internal: a part of fundqa.rsi';

CREATE AGGREGATE fundqa.rsi(value numeric, length integer) (
  sfunc = fundqa._rsi_step, stype = numeric[], initcond = '{0, 1, 0, 0, 0}', finalfunc = fundqa._rsi_result,
  parallel = safe
);
COMMENT ON AGGREGATE fundqa.rsi(numeric, integer) IS
  'Wilder''s relative strength index of values in order, from 0 to 100; null until there are length changes';
