"""idgen-move: copies a database into an empty one, with either edition of idgen."""
