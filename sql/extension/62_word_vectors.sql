-- Not dumped: scripts/word-vectors fills it again.
CREATE TABLE fundqa.word_vectors (
    word text COLLATE "C" PRIMARY KEY,
    vector bytea NOT NULL
);
COMMENT ON TABLE fundqa.word_vectors IS
    'What words mean, as signed bytes, for "did you mean"; empty until scripts/word-vectors fills it';
GRANT SELECT ON fundqa.word_vectors TO PUBLIC;
