# The extension, through PGXS. To build outside the tree: make -f /path/to/idgen/Makefile
ROOT := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))
in_tree = $(patsubst $(ROOT)/%,%,$(sort $(wildcard $(addprefix $(ROOT)/,$(1)))))

MODULE_big = idgen
EXTENSION = idgen
SOURCE_FOLDERS = src/core src/pg src/store/* src/inspect src/inspect/* src/api/*
OBJS = $(patsubst %.cpp,%.o,$(call in_tree,$(addsuffix /*.cpp,$(SOURCE_FOLDERS))))
EXTENSION_VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(ROOT)/idgen.control)
DATA_built := $(shell $(ROOT)/scripts/join-sql --list)
SQL_SOURCES := $(addprefix $(ROOT)/,idgen.control scripts/join-sql) $(shell find $(ROOT)/src/sql)

REGRESS = $(basename $(notdir $(call in_tree,sql/*.sql)))
REGRESS_OPTS = --load-extension=idgen --encoding=UTF8 --no-locale
ISOLATION = $(basename $(notdir $(call in_tree,test/isolation/specs/*.spec)))
ISOLATION_OPTS = --load-extension=idgen --inputdir=$(ROOT)/test/isolation

PG_CPPFLAGS = -I$(ROOT)/src -idirafter $(ROOT)/src/pg/fallback
PG_CPPFLAGS += -DIDGEN_VERSION='"$(EXTENSION_VERSION)"'
# make ASSERTIONS=on checks idgen's invariants, on any server.
PG_CPPFLAGS += $(if $(ASSERTIONS),-DUSE_ASSERT_CHECKING)
PG_CXXFLAGS = -std=c++20 -fno-exceptions -fno-rtti -fvisibility=hidden -fno-plt -Wno-register -MMD -MP
# Nothing of libstdc++ is used, so no server need load it.
SHLIB_LINK = -Wl,--as-needed -lcrypto
# Each connection loads the library, and pages in all of the server's others to look for a symbol
# that comes late or not at all. Not every linker has the last option.
SHLIB_LINK += -static-libgcc -Wl,-Bsymbolic
SHLIB_LINK += $(findstring -z nodynamic-undefined-weak,$(shell $(CXX) $(LDFLAGS) -Wl,--help))
EXTRA_CLEAN = $(OBJS:.o=.d)

# PGXS would compile JIT bitcode without the flags above.
override with_llvm = no

# Only sources are looked for in the tree: objects there may be for another server.
override VPATH =
override srcdir = $(ROOT)
$(foreach pattern,%.cpp %.control,$(eval vpath $(pattern) $(ROOT)))

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# The server may have been built with a compiler that is not on this machine, or a newer one.
ifeq ($(shell command -v $(firstword $(CXX))),)
CXX = c++
endif
override CXXFLAGS := $(filter-out -fexcess-precision=%,$(CXXFLAGS))
COMPILER = $(CXX) $(CXXFLAGS)

%.o: %.cpp idgen.control
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c -o $@ $<

.DELETE_ON_ERROR:
$(DATA_built): $(SQL_SOURCES)
	$(ROOT)/scripts/join-sql $@ > $@

# With the script of an earlier install, any database's owner could still create that version.
.PHONY: remove-earlier-scripts
install: remove-earlier-scripts
remove-earlier-scripts: all
	rm -f '$(DESTDIR)$(datadir)/extension'/idgen--*.sql

# The long crash test, on throwaway servers.
.PHONY: torture
torture:
	$(ROOT)/scripts/torture

-include $(OBJS:.o=.d)
