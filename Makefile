PREFIX  ?= $(HOME)/.local
VERSION ?= 0.1.0-$(shell git describe --always --dirty 2>/dev/null || echo dev)
CACHE   := $(CURDIR)/.cache
export PATH := $(PATH):$(CACHE)/bin

.PHONY: build install browser demo test test-apps lint bench reference clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X github.com/reins/reins/internal/cli.version=$(VERSION)' -o bin/reins ./cmd/reins

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/reins '$(DESTDIR)$(PREFIX)/bin/reins'

browser: build
	@.ci/get browser

demo: browser
	@bin/reins demo --tour

# One package at a time, because each starts browsers of its own.
test: browser
	@.ci/get recording-oracles audit-oracles mcp-client
	go test -p 1 -timeout 12m ./...

test-apps: browser
	@.ci/get gitea python-docs mcp-conformance
	go test -tags apps -count 1 -timeout 10m -v -run '^TestApp' -p 1 ./cmd/reins ./internal/engine/chromium

lint:
	@.ci/get linters
	go vet ./...
	golangci-lint run
	.ci/node_modules/.bin/tsc -p .ci
	.ci/node_modules/.bin/eslint -c .ci/eslint.config.js .

bench: browser
	@.ci/get agent-browser playwright python-docs
	go run ./internal/bench -reins bin/reins -cache '$(CACHE)' $(BENCH)

reference:
	go test ./internal/cli -run TestReference -update

clean:
	rm -rf bin .cache .ci/node_modules
