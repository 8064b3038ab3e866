"""Turns a PostgreSQL URL into the settings of eventsourcing's own module."""

from collections.abc import Iterator
from contextlib import contextmanager

from batrep.domain.journal.store import StoreFailure


@contextmanager
def postgres_settings(url: str) -> Iterator[dict[str, str]]:
    """Holds a lock meanwhile, so that servers which start together do not race to make the tables."""
    try:
        import psycopg
    except ImportError:
        raise StoreFailure('PostgreSQL needs its driver. Install batrep with: pip install ".[postgres]"') from None
    try:
        connection = psycopg.connect(url, autocommit=True, connect_timeout=5)
    except psycopg.ProgrammingError:
        raise StoreFailure("BATREP_DATABASE_URL should look like postgresql://user:password@host/database.") from None
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        raise StoreFailure(f"The PostgreSQL database cannot be reached. Check BATREP_DATABASE_URL ({cause}).") from None
    with connection:
        connection.execute("SELECT pg_advisory_lock(hashtext('batrep'))")
        info = connection.info
        yield {
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": info.dbname,
            "POSTGRES_HOST": info.host,
            "POSTGRES_PORT": str(info.port),
            "POSTGRES_USER": info.user,
            "POSTGRES_PASSWORD": info.password or "",
            "POSTGRES_POOL_SIZE": "2",
            "POSTGRES_MAX_OVERFLOW": "10",
            "POSTGRES_CONNECT_TIMEOUT": "2",
            "POSTGRES_LOCK_TIMEOUT": "1",
        }
