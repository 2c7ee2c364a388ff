-- A database as schema version 1 stores it. Every later release must open it: never edit it.
CREATE TABLE `hangman_schema` (
  `version` int(11) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `hangman_phrases` (
  `id` int(11) NOT NULL AUTO_INCREMENT,
  `phrase` varchar(200) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `hangman_games` (
  `token` varchar(24) NOT NULL,
  `phrase` varchar(200) NOT NULL,
  `guessed` varchar(26) NOT NULL,
  `misses_allowed` int(11) NOT NULL,
  `status` varchar(5) NOT NULL,
  `name` varchar(60) DEFAULT NULL,
  PRIMARY KEY (`token`),
  KEY `hangman_games_by_name` (`name`,`status`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO hangman_schema VALUES (1);
INSERT INTO hangman_phrases VALUES (1, 'HIS TRUTH'), (2, 'IT''S A DEAL');
INSERT INTO hangman_games VALUES
  ('111111111111111111111111', 'HIS TRUTH', 'TE', 3, 'ALIVE', 'Zoë'),
  ('222222222222222222222222', 'IT''S A DEAL', 'ITSADEL', 3, 'FREE', 'Zoë'),
  ('333333333333333333333333', 'HIS TRUTH', 'XYZ', 3, 'DEAD', NULL);
