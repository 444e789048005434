ALTER TABLE fundqa.log ADD COLUMN disputed boolean NOT NULL DEFAULT false;

