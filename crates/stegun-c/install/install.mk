# `make install`: the C library, for systems that use ELF. It needs Rust and a C compiler, but no Python.
PREFIX ?= /usr/local
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib

HERE := crates/stegun-c/install
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
# The first flag drops the ops that a program does not call. Rust's standard library needs the rest.
STATIC_FLAGS := -Wl,--gc-sections -lm -lpthread -ldl
FILL := sed $(foreach name,PREFIX INCLUDEDIR LIBDIR VERSION MAJOR STATIC_FLAGS,-e 's|@$(name)@|$($(name))|g')
LIB := $(DESTDIR)$(LIBDIR)

.PHONY: install archive

# An ARCHIVE that is given is installed as it is, and cargo does not run.
ifndef ARCHIVE
ARCHIVE := $(or $(CARGO_TARGET_DIR),target)/release/libstegun_c.a
install: archive
endif

archive:
	cargo build --release --package stegun-c

# The shared library is linked here, since with a soname, cargo's own would not load from the place where it is built.
install:
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path, but is "$(PREFIX)"))
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(LIB)/pkgconfig" "$(LIB)/cmake/stegun"
	install -m 644 crates/stegun-c/include/stegun.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 "$(ARCHIVE)" "$(LIB)/libstegun.a"
	umask 022 && $(CC) -shared $(LDFLAGS) -o "$(LIB)/libstegun.so.$(VERSION)" -Wl,-soname,libstegun.so.$(MAJOR) \
		-Wl,--version-script=$(HERE)/exports.map,--no-undefined,--strip-debug \
		-Wl,--whole-archive "$(ARCHIVE)" -Wl,--no-whole-archive $(STATIC_FLAGS)
	ln -sf libstegun.so.$(VERSION) "$(LIB)/libstegun.so.$(MAJOR)"
	ln -sf libstegun.so.$(MAJOR) "$(LIB)/libstegun.so"
	umask 022 && $(FILL) $(HERE)/stegun.pc.in >"$(LIB)/pkgconfig/stegun.pc"
	umask 022 && $(FILL) $(HERE)/stegun-config.cmake.in >"$(LIB)/cmake/stegun/stegun-config.cmake"
	umask 022 && $(FILL) $(HERE)/stegun-config-version.cmake.in >"$(LIB)/cmake/stegun/stegun-config-version.cmake"
