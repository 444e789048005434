EXTENSION = fundqa
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" fundqa.control)
PG_CONFIG ?= pg_config
PG_MAJOR := $(shell $(PG_CONFIG) --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')

# The core knows nothing of PostgreSQL, so one build of it serves every major version.
CORE_OBJS := $(patsubst src/%.cpp,build/core/%.o,$(filter-out src/pg/%,$(wildcard src/*/*.cpp))) \
             build/core/embedded.o
PG_OBJS := $(patsubst src/pg/%.cpp,build/pg$(PG_MAJOR)/%.o,$(wildcard src/pg/*.cpp src/pg/*/*.cpp))

MODULE_big = fundqa
OBJS = $(CORE_OBJS) $(PG_OBJS)
DATA_built = build/fundqa--$(EXTVERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --encoding=UTF8 --load-extension=fundqa
SHLIB_LINK = -lstdc++ -lcurl -lcrypto -licuuc -licui18n -lstemmer
EXTRA_CLEAN = build

# Debian's bitcode step ignores C++ flags.
override with_llvm = no
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

OPTIMIZE ?= -O2
FUNDQA_CXXFLAGS = -std=c++20 $(OPTIMIZE) -fPIC -fwrapv -fno-strict-aliasing -Wall -Wextra -Isrc -MMD -MP $(COPT)
COMPILE_CXX = $(CXX) $(FUNDQA_CXXFLAGS) -include build/precompiled.h -c -o $@ $<

build/precompiled.h.gch: src/base/precompiled.h
	@mkdir -p $(@D)
	cp $< build/precompiled.h
	$(CXX) $(FUNDQA_CXXFLAGS) -x c++-header -o $@ build/precompiled.h

build/core/%.o: src/%.cpp build/precompiled.h.gch
	@mkdir -p $(@D)
	$(COMPILE_CXX)

build/pg$(PG_MAJOR)/%.o: src/pg/%.cpp build/precompiled.h.gch
	@mkdir -p $(@D)
	$(COMPILE_CXX) -isystem $(includedir_server)

build/embedded.cpp: scripts/embed $(wildcard data/* data/*/*)
	@mkdir -p $(@D)
	scripts/embed data > $@

build/core/embedded.o: build/embedded.cpp build/precompiled.h.gch
	@mkdir -p $(@D)
	$(COMPILE_CXX)

$(DATA_built): $(sort $(wildcard sql/extension/*.sql))
	@mkdir -p $(@D)
	cat $^ > $@

-include $(OBJS:.o=.d)
