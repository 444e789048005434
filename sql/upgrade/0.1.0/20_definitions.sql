ALTER TABLE fundqa.definitions
    DROP CONSTRAINT definitions_traits_check,
    ADD CONSTRAINT definitions_traits_check CHECK (NOT jsonb_path_exists(traits, 'strict $.**{16}')),
    ADD COLUMN numbered_in oid NOT NULL DEFAULT 0,
    ADD COLUMN sampled_by integer NOT NULL DEFAULT 0;
GRANT SELECT (numbered_in, sampled_by) ON fundqa.definitions TO PUBLIC;
ALTER EVENT TRIGGER fundqa_announce_comment ENABLE ALWAYS;

-- 24_upkeep.sql makes these anew.
DROP EVENT TRIGGER fundqa_forget_dropped;
DROP FUNCTION fundqa._forget_dropped();

