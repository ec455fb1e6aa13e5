"""Copies of the test database, for parallel tests."""

from contextlib import closing

from django.db.backends.postgresql import creation


class DatabaseCreation(creation.DatabaseCreation):
    def clone_test_db(self, suffix: str, verbosity: int = 1, autoclobber: bool = False,
                      keepdb: bool = False) -> None:
        """A copy of a numbered database refuses to draw until it has a number.

        The rows of test databases never meet, so each may have that of the original.
        """
        node = self._node()
        super().clone_test_db(suffix, verbosity, autoclobber, keepdb)
        if node is not None:
            settings = self.get_test_db_clone_settings(suffix)
            # Django keeps one pool for each alias, and that would lead to the original.
            settings["OPTIONS"] = {**settings["OPTIONS"], "pool": False}
            clone = type(self.connection)(settings, self.connection.alias)
            with closing(clone), clone.cursor() as cursor:
                cursor.execute("SELECT idgen_set_node(%s)", [node])

    def _node(self) -> int | None:
        if not self.connection.ops.has_function("idgen_current_node"):
            return None
        with self.connection.cursor() as cursor:
            cursor.execute("SELECT idgen_current_node()")
            node: int | None = cursor.fetchone()[0]
        return node
