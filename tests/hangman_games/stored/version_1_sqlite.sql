-- A database as schema version 1 stores it. Every later release must open it: never edit it.
CREATE TABLE hangman_schema (
  version INTEGER NOT NULL,
  PRIMARY KEY (version)
);
CREATE TABLE hangman_phrases (
  id INTEGER NOT NULL,
  phrase VARCHAR(200) NOT NULL,
  PRIMARY KEY (id)
);
CREATE TABLE hangman_games (
  token VARCHAR(24) NOT NULL,
  phrase VARCHAR(200) NOT NULL,
  guessed VARCHAR(26) NOT NULL,
  misses_allowed INTEGER NOT NULL,
  status VARCHAR(5) NOT NULL,
  name VARCHAR(60),
  PRIMARY KEY (token)
);
CREATE INDEX hangman_games_by_name ON hangman_games (name, status);
INSERT INTO hangman_schema VALUES (1);
INSERT INTO hangman_phrases VALUES (1, 'HIS TRUTH'), (2, 'IT''S A DEAL');
INSERT INTO hangman_games VALUES
  ('111111111111111111111111', 'HIS TRUTH', 'TE', 3, 'ALIVE', 'Zoë'),
  ('222222222222222222222222', 'IT''S A DEAL', 'ITSADEL', 3, 'FREE', 'Zoë'),
  ('333333333333333333333333', 'HIS TRUTH', 'XYZ', 3, 'DEAD', NULL);
