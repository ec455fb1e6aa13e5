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

class Tag(Base):
    __tablename__ = "tag"
    id = sa.Column(Idgen, primary_key=True, default=lambda: "#####9#####0tag")
    printed = sa.Column(Idgen(fill="#"))
    parts = sa.Column(sa.ARRAY(Idgen))
"""

ENV = """
from alembic import context
from models import Base, engine, render_item

with engine.begin() as connection:
    context.configure(connection=connection, target_metadata=Base.metadata, compare_type=True,
                      compare_server_default=True, render_item=render_item)
    context.run_migrations()
"""

INSTALL = """
import idgen.sqlalchemy, models
with models.engine.begin() as connection:
    idgen.sqlalchemy.install_portable_edition(connection)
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
    printed = str(idgen.parse(ada.id))
    session.expunge_all()
    print(session.get(Customer, printed).id, sorted(part.id[5::9] for part in session.query(Part)
          .filter(Part.customer_id.in_([printed, "42", idgen.parse(printed)]))))
    print((Part.id == ada.id).compile(engine, compile_kwargs={"literal_binds": True}))
    print(session.get(Customer, "42"), *(session.query(Part).filter(one).count() for one in [
        Part.id == "42", Part.id != "42", Part.id.endswith("00p"), Part.id.like("%#z%"),
        Part.id.contains("%", autoescape=True), Part.id.regexp_match("^0+z")]))

    first, sought = ada.id[:11] + "100p", sa.bindparam("sought")
    print(*(session.query(Part).filter(one).params(sought=text).count()
            for text in (first, "42") for one in [
        Part.id == sought, Part.id != sought, sa.literal(text) == Part.id, Part.id <= text,
        Part.id.is_distinct_from(text), Part.id.in_({text: 1}.keys()), Part.id == sa.any_([text]),
        sa.tuple_(sa.literal("a"), Part.id) > sa.tuple_("a", text),
        sa.or_(Part.id == sought, sa.literal("42") == sought)]))
    try:
        Part.id.in_(first)
    except sa.exc.ArgumentError:
        print("no list")

    session.add(tag := Tag(printed=ada.id, parts=[printed, None]))
    session.commit()
    print(tag is session.query(Tag).one(), tag.id, tag.printed, tag.parts)
    print(*session.query(sa.func.array_agg(Tag.id), sa.func.min("<" + Tag.id + ">")).one())
    session.add(Tag(id="42"))
    try:
        session.commit()
    except sa.exc.StatementError as error:
        print(error.orig.sqlstate)
"""


@pytest.mark.parametrize("python, driver", [
    (lambda: sys.executable, "psycopg2"), (tools_python, "psycopg"),
    (lambda: tools_python("newest"), "psycopg")], ids=["Debian", "2.0", "newest"])
def test_autogenerate_reflect_and_use(python, driver, make_database, edition, tmp_path):
    database = make_database(extension=edition == "native")
    key, rules = {
        "native": ("Idgen('cus')", ""),
        "portable": ("Idgen()", """sa.CheckConstraint("right(id, 3) = 'cus'"),""")}[edition]
    (tmp_path / "models.py").write_text(MODELS.format(driver=driver, key=key, rules=rules))
    printed = output_of(python(), "-c", INSTALL * (edition == "portable") + MIGRATE + USE, ENV,
                        folder=tmp_path, environment=environment_for(database))
    assert printed.replace("id_class=", "").splitlines() == [
        "changes False", f"Idgen() {key}",
        "000001000000cus ['1p', 'zp']", "part.id = '#####1#####0cus'", "None 0 2 2 1 0 1",
        "1 1 1 1 1 1 1 1 1 0 2 0 0 2 0 0 0 2", "no list",
        "True 000009000000tag #####1#####0cus ['000001000000cus', None]",
        "['000009000000tag'] <000009000000tag>", "22P02"]
    with pytest.raises(IntegrityError):
        database.execute("INSERT INTO customer VALUES (idgen_next('p'))")
