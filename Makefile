VERSION := 0.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# From protobuf-c 1.5 on, there may be only a plug-in for protoc.
PROTOC_C ?= $(shell command -v protoc-c || echo protoc)
# What runs the programs when they are built for another machine, such as qemu-aarch64.
export EMULATOR ?=
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN) --no-print-directory
endif

LIBRARIES := libprotobuf-c libcjson
WARNINGS := -Wall -Wextra -Werror -Wno-missing-field-initializers
# Fused multiply-adds would make folded constants differ from one processor to another.
PROJECT_FLAGS = -std=gnu17 -ffp-contract=off -I. -I$(BUILD) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DONNXVET_VERSION='"$(VERSION)"' $(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null)
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm -ldl
# The operators' tables are full of pointers. Packing their relocations saves an eighth of a small run's memory, and
# needs glibc 2.36. Debian 12's linker can do it only for x86-64.
PACK_RELOCATIONS ?= $(shell $(CC) -dM -E -include limits.h - </dev/null | \
	awk '$$2 == "__x86_64__" || ($$2 == "__GLIBC_MINOR__" && $$3 >= 36) { if (met++) print "-Wl,-z,pack-relative-relocs" }')

ENGINE := $(sort $(wildcard onnx/*/*.c mapping/*.c mapping/*/*.c))
# Linux maps 64 KiB around each page that is read, so a small run takes less memory if its code is linked side by side.
EVERY_RUN := $(addsuffix /%,mapping/ops $(addprefix onnx/,analyze base check dim evaluate ir predicate proto registry)) \
	mapping/mapping.c onnx/syntax/syntax.c onnx/repair/outlook.c
ANNOTATING := mapping/pytorch/% onnx/annotate/% onnx/python/%
ENGINE := $(filter $(EVERY_RUN),$(ENGINE)) $(filter $(ANNOTATING),$(ENGINE)) $(filter-out $(EVERY_RUN) $(ANNOTATING),$(ENGINE))
CLI := $(sort $(wildcard cli/*.c cli/*/*.c))
TESTS := $(sort $(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(filter-out $(TESTS),$(wildcard tests/unit/*.c))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
ENGINE_OBJECTS := $(BUILD)/onnx.pb-c.o $(call objects,$(ENGINE))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TESTS))

.PHONY: all setup demo test unit-test cli-test sanitize musl fuzz fuzzers lint format reference bench \
	coverage install uninstall deb dist static wheel clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/onnxvet

$(BUILD)/onnxvet: $(call objects,$(CLI)) $(ENGINE_OBJECTS)
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(PACK_RELOCATIONS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# In `make setup test`, nothing may be built before the packages are there.
$(BUILD)/onnx.pb-c.h: schemas/onnx.proto | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@$(PROTOC_C) --proto_path=schemas --c_out=$(BUILD) $<

$(BUILD)/onnx.pb-c.o: $(BUILD)/onnx.pb-c.h
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(BUILD)/onnx.pb-c.c

$(BUILD)/page.inc: cli/report/page/head.html cli/report/page/page.js cli/report/page/tail.html
	@mkdir -p $(@D)
	@cat $^ | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/cli/report/html.o: $(BUILD)/page.inc

# Many versions of an operator have the same operands, and then share one list.
$(call objects,onnx/registry/builtin.c onnx/registry/runtime.c): PROJECT_FLAGS += -fmerge-all-constants

# These hold the version.
$(call objects,cli/options.c cli/report/json.c cli/report/sarif.c): Makefile

TARGET_FILES := $(sort $(wildcard schemas/targets/*.json schemas/targets/*/*.json))
$(BUILD)/targets.inc: $(TARGET_FILES) schemas/targets
	@mkdir -p $(@D)
	@for file in $(TARGET_FILES); do name=$${file#schemas/targets/}; printf '{"%s",\n' "$${name%.json}"; \
		sed 's/^ *//; s/[\\"]/\\&/g; s/.*/"&"/' $$file; echo '},'; done >$@

$(BUILD)/onnx/config/builtin_targets.o: $(BUILD)/targets.inc

$(BUILD)/%.o: %.c | $(BUILD)/onnx.pb-c.h
	@echo "CC $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(call objects,$(TEST_SUPPORT)) $(ENGINE_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) -o $@ $^ $(LDLIBS) $$(pkg-config --libs cmocka)

-include $(patsubst %.o,%.d,$(call objects,$(ENGINE) $(CLI) $(TESTS) $(TEST_SUPPORT)))

setup:
	@scripts/install-packages build-essential pkg-config libprotobuf-c-dev protobuf-c-compiler libcjson-dev \
		libcmocka-dev jq

demo: $(BUILD)/onnxvet
	@examples/demo $(BUILD)

test: unit-test cli-test

unit-test: $(TEST_PROGRAMS)
	@tests/run-unit $^

cli-test: $(BUILD)/onnxvet
	@tests/run-cli $<

# Line numbers are all that a sanitizer's report needs, and the rest slows the build by a quarter.
SANITIZERS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DONNXVET_SANITIZED
sanitize:
	@ASAN_OPTIONS=detect_stack_use_after_return=1 $(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' test

musl:
	+@tests/run-musl $(BUILD)/musl

# Each target runs until FUZZ_SECONDS pass, or it finds something. It needs clang.
FUZZ_TARGETS ?= wire text files baseline tensor pipeline
FUZZ_SECONDS ?= 1800
fuzz: $(TEST_PROGRAMS)
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' fuzzers
	@tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzzers: $(addprefix $(BUILD)/,$(FUZZ_TARGETS))
$(addprefix $(BUILD)/,$(FUZZ_TARGETS)): tests/fuzz/main.c $(call objects,$(TEST_SUPPORT)) $(ENGINE_OBJECTS)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -fsanitize=fuzzer -DEXERCISE=exercise_$(@F) -o $@ $^ $(LDLIBS) $$(pkg-config --libs cmocka)

C_FILES = $(shell find cli mapping onnx tests -name '*.[ch]')
format:
	@clang-format -i $(C_FILES)

lint: $(BUILD)/onnxvet
	@scripts/lint $(BUILD) $(PROJECT_FLAGS)

reference: $(BUILD)/onnxvet $(TEST_PROGRAMS)
	@$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' all
	@tests/reference/run $<

bench: $(BUILD)/onnxvet
	@tests/reference/bench $<

# gcov may give a branch a negative count, which gcovr cannot parse. Lines are not affected.
coverage:
	@scripts/install-packages gcovr
	@rm -f $$(find $(BUILD)/coverage -name '*.gcda' 2>/dev/null)
	@$(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage' test
	@gcovr $(BUILD)/coverage --filter '(cli|mapping|onnx)/' --gcov-ignore-parse-errors --sort-uncovered --fail-under-line 95

$(BUILD)/completions.%: $(BUILD)/onnxvet
	@$(EMULATOR) $< completions $* >$@

install: $(addprefix $(BUILD)/completions.,bash zsh fish)
	@scripts/install add $(BUILD) "$(DESTDIR)$(PREFIX)"

uninstall:
	@scripts/install remove $(BUILD) "$(DESTDIR)$(PREFIX)"

deb: $(BUILD)/onnxvet
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/deb $(BUILD) $(VERSION)

# Of what is committed.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=onnxvet-$(VERSION)/ -o $(BUILD)/onnxvet-$(VERSION).tar.gz HEAD

# CJSON_SOURCE is a folder with cJSON.c and cJSON.h. By default the distribution's source is fetched, as Debian
# and Ubuntu ship no static library.
CJSON_SOURCE ?= $(BUILD)/cjson
$(BUILD)/cjson/cJSON.c:
	@packaging/debian-source $(BUILD) cjson

static: $(BUILD)/onnxvet-static
$(BUILD)/onnxvet-static: $(call objects,$(CLI)) $(ENGINE_OBJECTS) $(CJSON_SOURCE)/cJSON.c
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -static -s -o $@ $^ $$(pkg-config --static --libs libprotobuf-c) -lm -ldl

# Only the C library is shared, as --verify needs its loader. Packed relocations would shut out glibc before 2.36.
$(BUILD)/onnxvet-portable: $(call objects,$(CLI)) $(ENGINE_OBJECTS) $(CJSON_SOURCE)/cJSON.c
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -s -o $@ $^ -Wl,-Bstatic $$(pkg-config --static --libs libprotobuf-c) -Wl,-Bdynamic -lm -ldl

# The licences of the libraries that are linked in must go wherever the program goes.
$(BUILD)/onnxvet-static $(BUILD)/onnxvet-portable: | $(BUILD)/NOTICE
$(BUILD)/NOTICE: packaging/copyright $(CJSON_SOURCE)/cJSON.c
	@cat $< $(wildcard $(CJSON_SOURCE)/LICENSE /usr/share/doc/libprotobuf-c-dev/copyright) >$@

WHEEL_PYTHON ?= $$(packaging/wheel-tools)
wheel: $(BUILD)/onnxvet-portable
	@rm -f $(BUILD)/onnxvet-*.whl
	@ONNXVET_WHEEL_PROGRAM=$< $(WHEEL_PYTHON) -m pip wheel --quiet --no-build-isolation --no-index --wheel-dir $(BUILD) .
	@ls $(BUILD)/onnxvet-*.whl

clean:
	rm -rf $(BUILD)
