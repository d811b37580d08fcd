version: "2"

run:
  build-tags: [apps]

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*hash/maphash.Hash).WriteString, (*hash/maphash.Hash).WriteByte]
    # Imports point down the list of packages in docs/architecture.md.
    depguard:
      rules:
        below-cli:
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/cli}, {pkg: github.com/reins/reins/internal/testkit}]
        front-ends:
          files: ["**/internal/{visual,qa,agent,model}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/daemon}, {pkg: github.com/reins/reins/internal/session}, {pkg: github.com/reins/reins/internal/catalog}, {pkg: github.com/reins/reins/internal/launch}]
        below-qa:
          files: ["**/internal/**", "!**/internal/{cli,visual,qa}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/qa}]
        below-agent:
          files: ["**/internal/**", "!**/internal/{cli,visual,qa,agent}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/agent}]
        below-daemon:
          files: ["**/internal/{session,catalog,journal,sentence,scene,baseline,pixels,prose,command,page,logs,har,timeline,video,snapshot,state,launch,engine,cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/daemon}]
        below-session:
          files: ["**/internal/{catalog,journal,sentence,scene,baseline,pixels,prose,command,page,logs,har,timeline,video,snapshot,state,launch,engine,cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/session}, {pkg: github.com/reins/reins/internal/catalog}]
        below-command:
          files: ["**/internal/{sentence,scene,baseline,pixels,prose,page,logs,har,timeline,video,snapshot,state,launch,engine,cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/command}, {pkg: github.com/reins/reins/internal/journal}]
        below-logs:
          files: ["**/internal/{scene,baseline,logs,har,timeline,video}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/page}]
        below-page:
          files: ["**/internal/{snapshot,state,launch,engine,cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/page}, {pkg: github.com/reins/reins/internal/snapshot}]
        below-launch:
          files: ["**/internal/{engine,cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/launch}]
        below-engine:
          files: ["**/internal/{cloud,retry,cdp,proxy,policy,config,secret,vault,ring,files,fault,demo}/**", "!$test"]
          deny: [{pkg: github.com/reins/reins/internal/engine}]
        above-the-engine-seam:
          files: ["**/internal/{cli,qa,journal,sentence,daemon,session,catalog,command,page,logs,har,timeline,video,snapshot}/**", "!$test"]
          deny: [{pkg: github.com/chromedp/cdproto}, {pkg: github.com/reins/reins/internal/engine/chromium}]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/reins/reins]
