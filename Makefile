GOLANGCI_VERSION := 2.12.2
GOLANGCI_HOME := .tools/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI := $(GOLANGCI_HOME)/bin/golangci-lint
JS_TOOLS := .ci/js/node_modules/.package-lock.json
CLIENT_TOOLS := .ci/client/node_modules/.package-lock.json
JS_BIN := .ci/js/node_modules/.bin

# The race detector needs cgo, and cgo needs a C compiler.
RACE = $(shell [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null && echo -race)
# It would only slow the packages that start no goroutine or test another process.
UNRACED := ^planroom$$|/(planmode|markdown|lint|plandiff|views|e2e|cli)(/|$$)
UNRACED := $(UNRACED)|/(docs|static|diffhtml|drift|flowchart|termtext|textfile|porttest)$$
# make lint runs vet.
GOTEST := go test -vet=off -count=1 -timeout=15m

# Half of a cold run of the checks is compiling. It is quicker with less garbage
# collection, no debug information, and no optimising of the largest libraries.
CHECKS := compile lint test test-agents test-bench
UNOPTIMISED := $(foreach owner,centrifugal chromedp getkin redis,'-gcflags=github.com/$(owner)/...=-dwarf=false -N -l')
$(CHECKS): export GOGC = 400
$(CHECKS): export GOMEMLIMIT = 4GiB
$(CHECKS): export GOFLAGS := $(GOFLAGS) -ldflags=-w -gcflags=all=-dwarf=false $(UNOPTIMISED)

# For example: make test PACKAGES=./hub TESTFLAGS='-run Resume -v'
PACKAGES ?= ./...
TESTFLAGS ?=

.PHONY: bench build compile dist generate pictures test test-raced test-plain test-agents test-faults test-pressure test-bench lint lint-bench lint-go lint-js lint-templ format js-tools
.DELETE_ON_ERROR:

build:
	CGO_ENABLED=0 go build -trimpath -o planroom .

# For example: make dist PLATFORMS=linux/amd64
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
dist:
	@sh .ci/dist $(PLATFORMS)

# Fills the build cache, so that checks which then run side by side do not each compile the same packages.
compile:
	go build ./...

generate:
	go tool templ generate

# The two halves run side by side: they compile nothing in common, and the
# end-to-end tests leave the processor idle while they wait.
# PLANROOM_TEST_ALL turns a test's skip for a missing program into a failure.
test test-raced test-plain: export PLANROOM_TEST_ALL = 1
test:
	@sh .ci/need chromium redis-server bwrap curl git jq nginx
	@sh .ci/need chromium-headless-shell || echo "The browser tests will run without it, and take longer."
	@[ -n "$$(go list $(PACKAGES))" ]
	@$(MAKE) --no-print-directory --keep-going --jobs=2 test-plain test-raced

test-raced:
	@packages=$$(go list $(PACKAGES) | grep -Ev '$(UNRACED)'); \
	[ -z "$$packages" ] || $(GOTEST) $(RACE) $(TESTFLAGS) $$packages

# Of the JavaScript tools, the tests use axe-core.
test-plain: export PLANROOM_TEST_BINARY = $(CURDIR)/.tools/planroom
test-plain: $(JS_TOOLS) $(CLIENT_TOOLS)
	@packages=$$(go list $(PACKAGES) | grep -E '$(UNRACED)'); \
	[ -z "$$packages" ] || { \
		go build -buildvcs=false -o "$$PLANROOM_TEST_BINARY" . && $(GOTEST) $(TESTFLAGS) $$packages; }

# Other people's agents, at the versions pinned in .ci/agents, against a scripted
# model. For example: make test-agents AGENTS="claude kimi"
AGENTS ?= $(notdir $(patsubst %/,%,$(wildcard .ci/agents/*/)))
test-agents:
	@sh .ci/need bwrap chromium git
	@sh .ci/agents/install $(AGENTS)
	PLANROOM_TEST_AGENTS="$(AGENTS)" $(GOTEST) -tags=agents $(TESTFLAGS) ./internal/e2e/programs/...
	PLANROOM_TEST_AGENTS="$(AGENTS)" $(GOTEST) -tags=agents -run=GuideToYourOwnAgent ./internal/e2e/browser

# Follows the three guides, and replaces docs/pictures with what they show. They
# are set in Inter, if it is installed: fonts-inter on Debian.
pictures:
	@sh .ci/need bwrap chromium git
	@sh .ci/agents/install claude
	PLANROOM_TEST_ALL=1 PLANROOM_TEST_PICTURES=1 $(GOTEST) -tags=agents -run=TestGuide ./internal/e2e/browser

# The fault test at length, with a new seed unless SEED gives one.
DECISIONS ?= 20000
test-faults:
	@sh .ci/need redis-server
	go test ./internal/e2e/faults -count=1 -v -timeout=0 -run=UnderFaults -decisions=$(DECISIONS) -seed=$(or $(SEED),$$(date +%s))

# For example: make bench ROWS="wide memory" BENCHFLAGS=-quick
bench:
	@sh .ci/need chromium git redis-server taskset
	@go build -buildvcs=false -o .tools/bench/planroom .
	@go build -C internal/bench -buildvcs=false -o "$(CURDIR)/.tools/bench/bench" .
	@.tools/bench/bench -binary .tools/bench/planroom $(BENCHFLAGS) $(ROWS)

# The overload tests at full size, one at a time. Linux only.
test-pressure:
	go test ./internal/e2e/pressure -count=1 -v -parallel=1 $(TESTFLAGS) -full

lint: lint-templ lint-js lint-go lint-bench

lint-go: $(GOLANGCI)
	$(GOLANGCI) run $(PACKAGES)

# The benchmark is a module of its own, which ./... does not reach. Its tests
# check its checks, and take no measurement.
lint-bench: $(GOLANGCI)
	cd internal/bench && "$(CURDIR)/$(GOLANGCI)" run

test-bench:
	cd internal/bench && $(GOTEST) .

lint-js: $(JS_TOOLS)
	$(JS_BIN)/biome ci --error-on-warnings
	$(JS_BIN)/tsc --project .ci/js
	$(JS_BIN)/tsc --project .ci/js/tsconfig.worker.json

lint-templ:
	go tool templ generate -check

format: $(GOLANGCI) $(JS_TOOLS)
	$(GOLANGCI) fmt
	$(JS_BIN)/biome check --write

# conda-forge's build, where it can be had, saves minutes of compiling.
$(GOLANGCI):
	command -v micromamba >/dev/null && \
		micromamba create -qy -p "$(CURDIR)/$(GOLANGCI_HOME)" --override-channels -c conda-forge golangci-lint=$(GOLANGCI_VERSION) || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

js-tools: $(JS_TOOLS)

# The client's generator needs an older TypeScript than the type checker's, so each has a folder.
.ci/%/node_modules/.package-lock.json: .ci/%/package.json .ci/%/package-lock.json
	@sh .ci/need npm
	cd .ci/$* && npm ci --ignore-scripts --no-audit --no-fund
