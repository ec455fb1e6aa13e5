"""idgen.sqlalchemy, with the real SQLAlchemy and Alembic: Debian's and the newest."""

import sys

import pytest
from psycopg import IntegrityError

from harness.python_tools import environment_for, output_of, tools_python

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

MODELS = """
import sqlalchemy as sa
from sqlalchemy.orm import Session, declarative_base, relationship
from idgen.sqlalchemy import Idgen, next_id, render_item

Base = declarative_base()
engine = sa.create_engine("postgresql+{driver}://")

class Customer(Base):
    __tablename__ = "customer"
    __table_args__ = ({rules})
    id = sa.Column({key}, primary_key=True, server_default=next_id("CUS"))
    parts = relationship("Part")

class Part(Base):
    __tablename__ = "part"
    id = sa.Column(Idgen, primary_key=True, server_default=next_id("p"))
    customer_id = sa.Column(sa.ForeignKey("customer.id"))
"""

ENV = """
from alembic import context
from models import Base, engine, render_item

with engine.begin() as connection:
    context.configure(connection=connection, target_metadata=Base.metadata, compare_type=True,
                      compare_server_default=True, render_item=render_item)
    context.run_migrations()
"""

MIGRATE = """
import contextlib, io, pathlib, sys
from alembic import command, config

settings = config.Config("alembic.ini")
settings.set_main_option("script_location", "migrations")
with contextlib.redirect_stdout(io.StringIO()):
    command.init(settings, "migrations")
    pathlib.Path("migrations/env.py").write_text(sys.argv[1])
    command.revision(settings, autogenerate=True)
    command.upgrade(settings, "head")
    second = command.revision(settings, autogenerate=True)
print("changes", "op." in pathlib.Path(second.path).read_text())
"""

USE = """
import idgen
from models import *

reflected = sa.Table("part", sa.MetaData(), autoload_with=engine)
print(*(repr(column.type) for column in reflected.columns))
with Session(engine) as session:
    ada = Customer(parts=[Part(), Part(id="00000Z00000000p")])
    session.add(ada)
    session.commit()
    url = idgen.parse(ada.id).url
    session.expunge_all()
    print(session.get(Customer, url).id, sorted(part.id[5::9] for part in
          session.query(Part).filter(Part.customer_id.in_([url, idgen.parse(url)]))))
    print((Part.id == url).compile(engine, compile_kwargs={"literal_binds": True}))
    try:
        session.get(Customer, "42")
    except sa.exc.StatementError as error:
        print(error.orig.sqlstate)
"""


@pytest.mark.parametrize("python, driver", [
    (lambda: sys.executable, "psycopg2"), (tools_python, "psycopg")], ids=["Debian", "newest"])
def test_autogenerate_reflect_and_use(python, driver, database, edition, tmp_path):
    key, rules = {
        "native": ("Idgen('cus')", ""),
        "portable": ("Idgen()", """sa.CheckConstraint("right(id, 3) = 'cus'"),""")}[edition]
    (tmp_path / "models.py").write_text(MODELS.format(driver=driver, key=key, rules=rules))
    printed = output_of(python(), "-c", MIGRATE + USE, ENV, folder=tmp_path,
                        environment=environment_for(database))
    assert printed.replace("id_class=", "").splitlines() == [
        "changes False", f"Idgen() {key}",
        "#####1#####0cus ['1p', 'zp']",
        "part.id = '#####1#####0cus'", "22P02"]
    with pytest.raises(IntegrityError):
        database.execute("INSERT INTO customer VALUES (idgen_next('p'))")
