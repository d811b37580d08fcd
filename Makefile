PREFIX  ?= $(HOME)/.local
VERSION ?= 0.1.0-$(shell git describe --always --dirty 2>/dev/null || echo dev)
CACHE   := $(CURDIR)/.cache
export PATH := $(PATH):$(CACHE)/bin
# The same for every target, so that the build, the checkers and the tests compile each package once.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath

.PHONY: build install browser demo test test-race test-apps lint bench soak release test-release reference clean

build:
	go build -ldflags '-s -w -X github.com/reins/reins/internal/base/config.version=$(VERSION)' -o bin/ ./cmd/reins

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/reins '$(DESTDIR)$(PREFIX)/bin/reins'

browser: build
	@.ci/get browser

demo: browser
	@bin/reins demo --tour

# One package at a time, because each starts browsers of its own.
test: browser
	@.ci/get recording-oracles audit-oracles mcp-client full-browser gallery
	node --test --test-reporter=dot internal/page/script/tests/*.test.js
	go test -p 1 -timeout 12m ./...

# The race detector needs cgo. A daemon has no stream to report on, so every process reports to a file.
test-race: browser
	@.ci/get recording-oracles audit-oracles mcp-client full-browser gallery
	@rm -f '$(CACHE)'/race.*
	CGO_ENABLED=1 GORACE='atexit_sleep_ms=0 log_path=$(CACHE)/race' go test -race -count 1 -p 1 -timeout 40m ./...; \
	status=$$?; ! cat '$(CACHE)'/race.* 2>/dev/null && exit $$status

test-apps: browser
	@.ci/get gitea nextjs planted django nodered python-docs mcp-conformance full-browser webdrivers firefox gallery \
		x-input sandbox-helper state-oracles istanbul
	.ci/check-sandbox
	go test -tags apps -count 1 -timeout 180m -v -run '^TestApp' -p 1 ./cmd/reins ./internal/browser/chromium

lint:
	@.ci/get linters
	go vet ./...
	go build -o '$(CACHE)/bin/vet-from-source' ./internal/dev/vet
	for target in darwin/arm64 darwin/amd64 linux/arm64 windows/amd64; do GOOS=$${target%/*} GOARCH=$${target#*/} vet-from-source ./... || exit; done
	golangci-lint run
	.ci/node_modules/.bin/tsc -p .ci
	.ci/node_modules/.bin/eslint -c .ci/eslint.config.js .

# As root, RUN_AS=nobody measures what other users get, for whom Chrome keeps its sandbox.
bench: browser
	@.ci/get agent-browser playwright python-docs gallery django
	go build -o '$(CACHE)/bin/bench' ./internal/dev/bench
	$(if $(RUN_AS),setpriv --reuid $(RUN_AS) --regid $$(id -g $(RUN_AS)) --clear-groups env HOME=/tmp) \
		'$(CACHE)/bin/bench' -reins bin/reins -cache '$(CACHE)' $(BENCH)

soak: browser
	@.ci/get gallery
	go run ./internal/dev/bench -reins bin/reins -cache '$(CACHE)' -soak $(SOAK)

release:
	@.ci/get goreleaser
	VERSION='$(VERSION)' goreleaser release --snapshot --clean --parallelism 1
	node .ci/package.mjs

test-release: release browser
	.ci/check-release

reference:
	go test ./internal/app/cli -run TestReference -update

clean:
	rm -rf bin dist .cache .ci/node_modules
