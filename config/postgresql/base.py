"""Django's backend, with a pool that is back as soon as the server is.

The pool's own check sleeps after each dead connection, for twice as long each time, and so do its attempts
to connect. `environment.database` turns both off, and this takes their place.
"""

from time import monotonic
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool, PoolTimeout

from config.admission import step_aside

_PATIENCE_SECONDS = 10


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        deadline = monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                return self._checked(super().get_new_connection(conn_params))
            except psycopg.OperationalError as error:
                if monotonic() > deadline:
                    psycopg.connect(**conn_params).close()  # raises the cause, which the pool only logs
                    raise
                if isinstance(error, PoolTimeout):
                    step_aside()

    def _checked(self, connection: Any) -> Any:
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.Error as error:
            connection.close()
            self.pool.putconn(connection)  # which opens another in its place
            raise psycopg.OperationalError(str(error)) from error
        return connection
